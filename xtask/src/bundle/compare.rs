//! `--check-with`: runs two programs on one input and compares what they do.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{bail, ensure, Context, Result};
use itertools::{EitherOrBoth, Itertools};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

pub fn same_behaviour(original: &Path, bundled: &Path, input: &Path) -> Result<()> {
    let (expected_status, expected) = run(original, input).context("cargo's build")?;
    let (status, output) = run(bundled, input).context("the bundle")?;
    let input = input.display();

    let is_line_end = |byte: &u8| *byte == b'\n';
    let mut lines = expected
        .split_inclusive(is_line_end)
        .zip_longest(output.split_inclusive(is_line_end));
    let differs = |pair: &EitherOrBoth<&[u8]>| pair.as_ref().left() != pair.as_ref().right();
    if let Some((index, pair)) = lines.find_position(differs) {
        let (expected, found) = pair.left_and_right();
        bail!(
            "on {input}, line {} of the output differs\n  cargo's build: {}\n  the bundle:    {}",
            index + 1,
            shown(expected),
            shown(found)
        );
    }
    ensure!(
        status == expected_status,
        "on {input}, cargo's build ends with {expected_status} and the bundle with {status}"
    );
    Ok(())
}

fn shown(line: Option<&[u8]>) -> String {
    line.map_or("(no such line)".to_owned(), |line| {
        format!(
            "{:?}",
            String::from_utf8_lossy(&line[..line.len().min(200)])
        )
    })
}

fn run(program: &Path, input: &Path) -> Result<(ExitStatus, Vec<u8>)> {
    let capture = tempfile::NamedTempFile::new()?;
    let mut child = Command::new(program)
        .stdin(File::open(input)?)
        .stdout(capture.reopen()?)
        .stderr(Stdio::null())
        .spawn()?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let is_flooding = capture.as_file().metadata()?.len() > MAX_OUTPUT_BYTES;
        if is_flooding || started.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            ensure!(!is_flooding, "it printed more than 256 MiB");
            bail!("it was still running after {} s", TIME_LIMIT.as_secs());
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    let mut output = Vec::new();
    capture.reopen()?.read_to_end(&mut output)?;
    Ok((status, output))
}
