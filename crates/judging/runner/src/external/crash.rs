//! Tells a judge's own crash from its verdict. Most languages crash with exit code 1 or 2, which
//! are verdicts in some conventions, so only standard error shows the difference.

/// How lines of a stack trace start in Python, Java, Node.js, Go, Rust, Lua, Ruby and .NET.
const TRACE_STARTS: [&str; 10] = [
    "Traceback (most recent",
    "  File \"",
    "Exception in thread",
    "\tat ",
    "Node.js v",
    "goroutine ",
    "thread '",
    "stack traceback:",
    "\tfrom ",
    "Unhandled exception",
];
/// How the last words of a tool or a sanitizer end or start.
const FAILURE_ENDS: [&str; 3] = [
    ": No such file or directory",
    ": Permission denied",
    "==ABORTING",
];

/// Whether `stderr` shows a crash of the judge that was started with the words of `command`.
pub(super) fn shows_in(stderr: &[String], command: &[String]) -> bool {
    let is_trace = |line: &String| TRACE_STARTS.iter().any(|sign| line.starts_with(sign));
    let is_failure = |line: &String| {
        FAILURE_ENDS.iter().any(|sign| line.ends_with(sign))
            || is_from_an_interpreter(line, command)
    };
    stderr.iter().any(is_trace) || stderr.last().is_some_and(is_failure)
}

/// Matches `SCRIPT: line 3: ...` from bash, `SCRIPT: 3: ...` from dash, and `SCRIPT:3: ...` from
/// zsh and Ruby.
fn is_from_an_interpreter(line: &str, command: &[String]) -> bool {
    let [script, place, complaint] = line.splitn(3, ':').collect::<Vec<_>>()[..] else {
        return false;
    };
    let is_script = command.iter().any(|word| word == script)
        || [".sh", ".rb"].iter().any(|it| script.ends_with(it));
    let number = place.trim_start().trim_start_matches("line ");
    // A test of a reply that is no number complains and fails, and the script goes on to reject it.
    let is_failed_test = [" [: ", " test: "]
        .iter()
        .any(|it| complaint.starts_with(it));
    is_script && number.parse::<u32>().is_ok() && !is_failed_test
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_crashes_from_messages() {
        for (stderr, is_crash) in [
            ("Traceback (most recent call last):\nKeyError: 7", true),
            ("./judge.sh: line 3: limit: unbound variable", true),
            ("/my problems/judge: line 9: 1 / 0: division by 0", true),
            ("judge.sh: 3: Syntax error: \"fi\" unexpected", true),
            ("bash: line 1: x: unbound variable", true),
            ("/tmp/output:3: expected 7", false),
            ("judge.rb:3:in `<main>': oops (RuntimeError)", true),
            ("cat: secret: No such file or directory", true),
            (
                "judge.sh: line 4: [: abc: integer expression expected",
                false,
            ),
            ("judge.sh: line 4: x: command not found\nwrong guess", false),
            ("wrong answer: line 3: expected 7", false),
            ("WA: 3: too many", false),
            ("", false),
        ] {
            let lines: Vec<_> = stderr.lines().map(str::to_owned).collect();
            assert_eq!(
                shows_in(&lines, &["bash", "/my problems/judge"].map(String::from)),
                is_crash,
                "{stderr}"
            );
        }
    }
}
