"""Run every benchmark, each in a process of its own: `python tests/benchmarks/run_all.py`."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = {
    "reference.py": "The reference beside scikit-learn",
    "grading.py": "Grading beside nbgrader, and large classes",
    "mutants.py": "Mutants of the model solutions",
}


def main():
    failed = []
    for script, title in BENCHMARKS.items():
        print(f"\n## {title}\n", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(script)]).returncode:
            failed.append(script)
    if failed:
        raise SystemExit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
