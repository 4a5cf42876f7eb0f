"""Runs the Windows build of xtask under Wine, as a user would. `.ci/windows` calls this."""

import json
import os
import re
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from pathlib import Path

BINARIES, POWERSHELL = Path(sys.argv[1]), sys.argv[2]
XTASK = str(BINARIES / "xtask.exe")

FILES = {
    "my cases/1.in": "7\r\n",
    "my cases/1.ans": "49\r\n",
    "my code/square.py": "import helper\nprint(helper.square(int(input())))",
    "my code/helper.py": "def square(n): return n * n",
    "my code/it's $wrong.py": "print(0)",
    "my code/usaco.py": "open('1.ans', 'w')",
    "my code/deep.c": """#include <stdio.h>
        int depth(volatile int n) { volatile char frame[100] = {1}; return n ? depth(n - 1) + frame[0] : 0; }
        int main(void) { printf("%d\\n", depth(490000) / 10000); }""",
    "slow.c": """#include <stdio.h>
        #include <time.h>
        int main(void) { while (clock() < 3 * CLOCKS_PER_SEC); puts("49"); }""",
    "large.c": """#include <stdio.h>
        static volatile char table[400 << 20];
        int main(void) { for (int i = 0; i < sizeof table; i += 4096) table[i] = 1; puts("49"); }""",
    "endless.c": "int main(void) { for (volatile int i;; i++); }",
    "judge/checker.py": """import sys
_, output, answer = (open(name).read().split() for name in sys.argv[1:])
sys.exit(output != answer)""",
    "judge/interactor.py": """import sys
n = int(open(sys.argv[1]).read())
print(n, flush=True)
sys.exit(sys.stdin.readline().strip() != str(n * n))""",
    "judge/generator.py": "import sys; print(sys.argv[1])",
    # conda-forge's GCC for Windows is too old to know the standard that xtask asks for.
    "gcc.py": """import subprocess, sys
words = ['-std=gnu11' if word.startswith('-std=') else word for word in sys.argv[1:]]
sys.exit(subprocess.call(['gcc', *words]))""",
    "package/problem.yaml": "problem_format_version: 2025-09\nname: Square\nlimits: {time_limit: 20}",
    "package/data/secret/1.in": "7\n",
    "package/data/secret/1.ans": "49\n",
    "package/submissions/accepted/a.py": "print(int(input()) ** 2)",
}
CASES = ["--case", "my cases"]
AMPLE = ["--time-limit", "20"]
TIGHT = ["--time-limit", "1", "--memory-limit", "64"]
SQUARE = r"my code\square.py"


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


def xtask(*words, **options):
    return subprocess.run(["wine", XTASK, *words], capture_output=True, text=True, timeout=300, **options)


def expect(code, verdicts, *words, says=""):
    """`verdicts` is the set of those that the cases get."""
    run = xtask("judge", "--json", *words)
    got = {json.loads(line)["verdict"] for line in run.stdout.splitlines()}
    assert (run.returncode, got) == (code, set(verdicts.split())), run
    assert says in run.stdout + run.stderr, run
    print(verdicts or "refused", *words, flush=True)


def check_verdicts():
    expect(0, "AC", *CASES, *AMPLE, "--", SQUARE)
    expect(0, "AC", *CASES, *AMPLE, "--compare", "exact", "--", "python", SQUARE)
    expect(0, "AC", *CASES, *AMPLE, "--memory-limit", "256", "--", r"my code\deep.c")
    expect(1, "TLE", *CASES, *TIGHT, "--", "slow.c")
    expect(1, "TLE", *CASES, *TIGHT, "--", "endless.c")
    expect(1, "MLE", *CASES, *AMPLE, "--memory-limit", "64", "--", "large.c")
    for solution, code, verdict in [(SQUARE, 0, "AC"), (r"my code\it's $wrong.py", 1, "WA")]:
        for judge in [
            [*CASES, "--checker", r"judge\checker.py"],
            [*CASES, "--interactor", r"python judge\interactor.py"],
            ["--random", "2", "--seed", "5", "--generator", r"judge\generator.py", "--reference", SQUARE],
        ]:
            expect(code, verdict, *judge, *AMPLE, "--", solution)
    for problem in ["guess-the-modulo", "digit-products", "contrived-intelligence"]:
        expect(0, "AC", problem, *AMPLE, "--", on_drive(BINARIES / f"{problem}.exe"))
    expect(2, "", "--package", "package", says="--unconfined")
    expect(0, "AC", "--package", "package", "--unconfined")


def check_that_the_answer_is_safe():
    run = xtask("judge", "--case", "1.in", *AMPLE, "--save", r"..\saved", "--", r"..\my code\usaco.py", cwd="my cases")
    assert run.returncode == 1 and Path("my cases/1.ans").read_bytes() == b"49\r\n", run


def check_that_powershell_reproduces_a_failure():
    flags = ["--interactor", r"python judge\interactor.py", "--time-limit", "20.5"]
    command = [r"my code\it's $wrong.py", "a;b", "-x.y", "@c", "(d)", "e‘f", "g\x1bh", ""]
    run = xtask("judge", *CASES, *flags, "--", *command)
    line = run.stdout.split("reproduce: ")[1].splitlines()[0]
    # This PowerShell runs on Linux, so the program's name is made to stand for one that shows its arguments.
    show = f"& '{sys.executable}' -c 'import json, sys; print(json.dumps(sys.argv[1:]))'"
    script = show + line[line.index(" judge "):]
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    shown = subprocess.check_output([POWERSHELL, "-NoProfile", "-Command", script], env=os.environ | quiet)
    words = json.loads(shown)
    assert words[words.index("--") + 1:] == command, (line, words)
    again = xtask(*words)
    assert again.returncode == 1 and "WA" in again.stdout, again
    print("PowerShell reads", line, flush=True)


def check_that_listen_writes_a_package():
    Path("a contest").mkdir()
    command = ["wine", XTASK, "listen", "--once", "--port", "0"]
    with subprocess.Popen(command, cwd="a contest", stderr=subprocess.PIPE, text=True) as listener:
        try:
            port = re.search(r"port (\d+)", listener.stderr.readline())[1]
            problem = {"name": "A. Square", "url": "u", "tests": [{"input": "7\n", "output": "49\n"}]}
            connection = HTTPConnection("127.0.0.1", int(port), timeout=60)
            connection.request("POST", "/", json.dumps(problem), {"Content-Type": "application/json"})
            assert connection.getresponse().status == 200
            assert listener.wait(60) == 0
        finally:
            listener.kill()
    assert "fn main" in Path("a contest/src/bin/a.rs").read_text()
    expect(0, "AC", "--case", r"a contest\testcases\a", *AMPLE, "--", SQUARE)


with tempfile.TemporaryDirectory(prefix="with spaces ") as folder:
    os.chdir(folder)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())
    os.environ["XDG_CACHE_HOME"] = on_drive(Path(folder, "cache"))
    os.environ["CC"] = f'python "{on_drive(Path(folder, "gcc.py"))}"'
    check_verdicts()
    check_that_the_answer_is_safe()
    check_that_powershell_reproduces_a_failure()
    check_that_listen_writes_a_package()
