"""For benchmarks: the memory that a million words take."""

from support.timing import cost_of

WORDS = 1_000_000
GIGABYTES = 2
COMMANDS = ("score", "analyze")


def fits(commands, task, files):
    """Run each command on gold and any output, and say whether it stays under the target."""
    named = [each for pair in zip(("--gold", "--system"), files, strict=False) for each in pair]
    for command in commands:
        arguments = files if command == "score" else [*named, "--out", files[0].parent / "out"]
        cost = cost_of("lingblame", command, "--task", task, *arguments)
        print(f"{command} {task}, a million words: {cost.gigabytes:.2f} GB, {cost.cpu:.0f} CPU s", flush=True)
        yield cost.gigabytes < GIGABYTES


def asked_for(arguments, tasks):
    """Whether to time, and the commands and tasks whose memory to measure. By default, all."""
    asked = arguments or ["speed", *COMMANDS]
    commands = [each for each in COMMANDS if each in asked]
    return (
        "speed" in asked,
        commands,
        ([each for each in tasks if each in asked] or tasks) if commands else [],
    )
