"""What one exercise of one submission may use."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float = 10  # of processor time or of idling, so a busy machine costs nothing
    memory_mb: float = 1024
    output_mb: float = 4
    files_mb: float = 16
