"""From a class's download to marks, feedback and a report."""
