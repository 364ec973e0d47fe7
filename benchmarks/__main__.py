"""All the speed benchmarks in one run: `python benchmarks`. See docs/benchmarks.md."""

from importlib import import_module

PARTS = [
    ("scale", "main"),  # first, as a child process inherits its parent's peak memory
    ("checking", "main"),
    ("algebra", "main"),
    ("scheduling", "main"),
    ("structure", "main"),
    ("inference", "main"),
    ("sensitivity", "main"),
    ("maps", "main"),
    ("growth", "main"),
    ("loading", "main"),
    ("implication", "speed"),
    ("entropy", "main"),
    ("effects", "main"),
    ("gaussian", "speed"),
    ("grading", "main"),
]

if __name__ == "__main__":
    for module, function in PARTS:
        print(f"\n== {module}", flush=True)
        try:
            getattr(import_module(module), function)()
        except (ImportError, FileNotFoundError) as missing:
            print(f"The rest of this part is skipped: {missing}")
