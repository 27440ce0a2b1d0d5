"""Which row of a sheet is which student's. In doubt, none."""

from collections import defaultdict

from autograder.lms.results import Result
from autograder.lms.rosters import Roster
from autograder.lms.students import Student, letters_and_digits, words


def match(roster: Roster, results: list[Result]) -> tuple[dict[int, Result], list[str]]:
    """The result for each seat that has one, by the seat's number, and warnings of the rest."""
    index = _Index(roster)
    warnings = []
    claims: dict[int, list[Result]] = defaultdict(list)
    for result in results:
        seats = index.seats_of(result.student)
        if len({roster.seats[seat].lms_id or seat for seat in seats}) > 1:
            warnings.append(f"{label(result)}: not filled in, because {len(seats)} rows fit.")
        elif seats:
            for seat in seats:
                claims[seat].append(result)
        else:
            warnings.append(f"{label(result)}: has no row in the sheet.")

    matched = {}
    for seat, rivals in claims.items():
        by_id = [result for result in rivals if result.student.system == roster.system]
        if len(by_id or rivals) == 1:
            matched[seat] = (by_id or rivals)[0]
        warnings += [
            f"{label(result)}: not filled in, because another submission fits the same row."
            for result in rivals
            if result is not matched.get(seat)
        ]
    wanted = {seat for result in results for seat in index.seats_of(result.student)}
    if idle := [s.name or s.lms_id for i, s in enumerate(roster.seats) if i not in wanted]:
        warnings.append(f"Rows with no submission ({len(idle)}): {'; '.join(idle)}.")
    return matched, warnings


def label(result: Result) -> str:
    """The student as a warning names them."""
    student = result.student
    return student.name if student.lms_id in ("", student.name) else student.id


class _Index:
    """The seats by id, by login and by name."""

    def __init__(self, roster: Roster) -> None:
        self.system = roster.system
        self.ids: dict[str, set[int]] = defaultdict(set)
        self.logins: dict[str, set[int]] = defaultdict(set)
        self.names: dict[str, set[int]] = defaultdict(set)
        for place, seat in enumerate(roster.seats):
            self.ids[seat.lms_id].add(place)
            for login in seat.logins:
                self.logins[login.casefold()].add(place)
                self.logins[login.casefold().partition("@")[0]].add(place)
            parts = words(seat.name)[:10]
            for first in range(len(parts)):  # "Lee, Ann Marie" is also "Ann Marie Lee"
                self.names["".join(parts[first:] + parts[:first])].add(place)
        self.logins.pop("", None)

    def seats_of(self, student: Student) -> set[int]:
        if student.system == self.system:
            return self.ids[student.lms_id]
        by_name = self.names[letters_and_digits(student.name)]
        if student.system == "blackboard":
            return self.logins[student.lms_id.casefold()] or by_name
        if student.system == "folder":  # a name with a space in it is no login
            by_login = set() if " " in student.name else self.logins[student.name.casefold()]
            return by_login or by_name
        return by_name
