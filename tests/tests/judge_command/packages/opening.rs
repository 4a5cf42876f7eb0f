//! Packages as people have them: zipped, full of links, or in other encodings. And what their
//! programs are kept from.

use std::os::unix::fs::symlink;

use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::kattis::{echo, following, submit, NEW};
use super::*;

const FILE: u32 = 0o100_644;
const LINK: u32 = 0o120_777;

/// A sandbox with `p.zip`, which holds a sound package in a folder, and then the `others`.
fn zipped(others: &[(&str, u32, &str)]) -> Sandbox {
    let sound = [
        ("echo/problem.yaml", FILE, "limits: {time_limit: 5}"),
        ("echo/data/secret/1.in", FILE, "1\n"),
        ("echo/data/secret/1.ans", LINK, "1.in"),
        ("echo/submissions/accepted/a/run", FILE, "#!/bin/sh\ncat"),
    ];
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, mode, text) in sound.iter().chain(others) {
        // The writer would mend a name that leads outside.
        let name = name.replace("..", "@@").replace("/tmp", "@tmp");
        let file = archive.new_file(name.as_str()).unix_permissions(*mode);
        let (mut entry, config) = file
            .compression_method(CompressionMethod::DEFLATE)
            .start()
            .unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(
            &mut entry,
            Default::default(),
        ));
        std::io::copy(&mut text.as_bytes(), &mut writer).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    for (stand_in, real) in [(&b"@@/"[..], &b"../"[..]), (b"@tmp", b"/tmp")] {
        while let Some(at) = bytes.windows(real.len()).position(|it| it == stand_in) {
            bytes[at..][..real.len()].copy_from_slice(real);
        }
    }
    let sandbox = Sandbox::new(&[]);
    fs::write(sandbox.0.path().join("p.zip"), bytes).unwrap();
    fs::create_dir(sandbox.0.path().join("temporary")).unwrap();
    sandbox
}

/// Also checks that nothing is left in the temporary folder.
fn judge_zip(sandbox: &Sandbox, arguments: &str) -> Finished {
    let temporary = sandbox.0.path().join("temporary");
    let finished = run(sandbox
        .command(&format!("--package p.zip {arguments}"))
        .env("TMPDIR", &temporary));
    let left = run(Command::new("find")
        .arg(&temporary)
        .args(["!", "-type", "d"]));
    assert_eq!(left.stdout, "");
    finished
}

#[test]
fn an_archive_is_judged_and_its_failures_can_be_played_again() {
    let sandbox = zipped(&[("echo/submissions/accepted/b/run", FILE, "#!/bin/sh\necho 0")]);
    let replay = "--case secret/1 -- submissions/accepted/b";
    let finished = judge_zip(&sandbox, "");
    assert_table(
        &finished,
        1,
        &["ok accepted/a", "MISS accepted/b", "target/failures/p/"],
    );
    assert_holds(
        &finished.stdout,
        &[&format!("judge --package p.zip {replay}")],
    );
    assert_table(&judge_zip(&sandbox, replay), 1, &["WA secret/1"]);
}

#[test]
fn an_archive_stays_in_its_folder_and_within_its_limits() {
    for (entries, words) in [
        (
            &[("../../out", FILE, "x")][..],
            "../../out is not a path inside",
        ),
        (
            &[("echo/up", LINK, "../..")],
            "echo/up leads to no file in the archive",
        ),
        (
            &[("up", LINK, "../.."), ("up/out", FILE, "x")],
            "cannot unpack up",
        ),
        (
            &[("echo/problem.yaml", FILE, "")],
            "cannot unpack echo/problem.yaml",
        ),
        (
            &[("other/problem.yaml", FILE, "")],
            "holds several packages",
        ),
    ] {
        assert_table(&judge_zip(&zipped(entries), ""), 2, &[words]);
    }
    let sandbox = zipped(&[]);
    let path = sandbox.0.path().join("p.zip");
    let mut bytes = fs::read(&path).unwrap();
    let size = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + 24;
    for (claimed, words) in [(3 << 30, "over 2 GiB"), (3_u32, "cannot unpack")] {
        bytes[size..][..4].copy_from_slice(&claimed.to_le_bytes());
        fs::write(&path, &bytes).unwrap();
        assert_table(&judge_zip(&sandbox, ""), 2, &[words]);
    }
    fs::write(&path, "text").unwrap();
    assert_table(
        &judge_zip(&sandbox, ""),
        2,
        &["neither a folder nor a zip archive"],
    );
}

#[test]
fn cases_that_are_links_to_the_same_files_are_played_once() {
    let package = echo("type: scoring\nvalidation: custom", &["secret/a/1"]);
    let data = package.0.path().join("p/data/secret");
    for (group, settings) in [
        ("b", "accept_score: 20"),
        ("c", "accept_score: 300"),
        ("d", "output_validator_flags: x"),
    ] {
        package.write(&format!("data/secret/{group}/testdata.yaml"), settings);
        symlink("../a/1.ans", data.join(group).join("1.ans")).unwrap();
        fs::hard_link(data.join("a/1.in"), data.join(group).join("1.in")).unwrap();
    }
    // Each game's reason is the number of the validator's process.
    package.script(
        "output_validators/v",
        "read n; echo $$ > $3judgemessage.txt; [ \"$n\" = 1 ] && exit 42; exit 43",
    );
    submit(&package, "accepted/A");
    for arguments in ["--json", "--json --jobs 2 -- cat"] {
        let finished = package.judge(arguments);
        assert_eq!(results(&finished), "0: AC=1 AC=20 AC=300 AC=1");
        let games = field(&finished, "reason").into_iter().dedup_with_count();
        assert_eq!(games.map(|(count, _)| count).collect_vec(), [3, 1]);
    }
}

#[test]
fn one_case_is_played_by_its_name() {
    let package = echo(NEW, &["sample/1", "secret/1", "secret/b/3"]);
    submit(&package, "accepted/AAW wrong_answer/WAA");
    for (name, played) in [
        ("secret/1", "secret/1"),
        ("p/data/secret/1.in", "secret/1"),
        ("3", "secret/b/3"),
        ("secret --case sample/1", "sample/1 secret/1 secret/b/3"),
    ] {
        let finished = package.judge(&format!("--json --case {name} -- cat"));
        assert_eq!(field(&finished, "case").join(" "), played);
    }
    assert_table(
        &package.judge("--case 1 -- cat"),
        2,
        &["may be sample/1 or secret/1"],
    );
    assert_table(&package.judge("--case 9 -- cat"), 2, &["has no case 9"]);
    let rows = [
        "ok? wrong_answer/WAA",
        "MISS accepted/AAW",
        "left out by --case",
    ];
    assert_table(&package.judge("--case 3"), 1, &rows);
    assert_table(
        &package.judge("-- echo 1"),
        1,
        &["judge --package p --case secret/1 -- echo 1"],
    );
}

#[test]
fn a_row_is_printed_while_later_submissions_still_play() {
    use std::io::{BufRead, BufReader};
    let package = echo(NEW, &["secret/1"]);
    fs::remove_file(package.0.path().join("p/.timelimit")).unwrap();
    package.script("submissions/accepted/b", &following("A"));
    // It holds back the time limit, and would hold back the next row if rows came in order.
    let signal = package.0.path().join("signal");
    let waiting = format!(
        "until [ -e {} ]; do sleep 0.02; done; cat",
        signal.display()
    );
    package.script("submissions/accepted/a", &waiting);
    let mut command = package.command("--package p --jobs 2");
    let mut child = command
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let first_row = lines.find(|line| line.contains("submissions/"));
    fs::write(signal, "").unwrap();
    assert_holds(&first_row.unwrap(), &["accepted/b"]);
    assert_holds(&lines.join("\n"), &["2 of 2"]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn yaml_is_read_as_people_save_it_and_within_limits() {
    let package = echo("", &["secret/1"]);
    let utf_16 = "\u{feff}limits:\r\n  memory: 77\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    fs::write(
        package.0.path().join("p/problem.yaml"),
        utf_16.collect_vec(),
    )
    .unwrap();
    submit(&package, "accepted/A other/A other/W");
    let merged = "other/A: &right {permitted: [AC]}\nother/W:\n  <<: *right\n  authors: Someone";
    package.write("submissions/submissions.yaml", merged);
    assert_table(
        &package.judge(""),
        1,
        &["77 MiB", "ok other/A", "MISS other/W"],
    );

    let tenfold = |level| {
        format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{},", level - 1).repeat(10)
        )
    };
    package.write(
        "problem.yaml",
        &format!("a0: &a0 x\n{}", (1..=9).map(tenfold).join("")),
    );
    package.assert_refused("problem.yaml: it has over 250000 values");
    for opening in ["- ", "["] {
        package.write(
            "problem.yaml",
            &format!("name:\n {}x", opening.repeat(50_000)),
        );
        package.assert_refused("problem.yaml: ");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_solution_reads_no_answer_and_keeps_no_notes() {
    let package = echo(NEW, &["secret/1", "secret/2"]);
    let root = package.0.path().join("p").display().to_string();
    package.script("submissions/accepted/right", "cat");
    for (name, script) in [
        ("by_path", format!("read n; cat {root}/data/secret/$n.ans")),
        (
            "by_stdin",
            "file=$(readlink /proc/$$/fd/0); cat ${file%in}ans".to_owned(),
        ),
        (
            "by_peer",
            format!("script=$(cat {root}/submissions/accepted/right/run) && sh -c \"$script\""),
        ),
        (
            "by_notes",
            "[ -e $0.notes ] && exec cat; echo > $0.notes; echo 0".to_owned(),
        ),
    ] {
        package.script(&format!("submissions/accepted/{name}"), &script);
        if name != "by_notes" {
            assert_holds("1: WA WA|1: RE RE", &[&package.play(&script).0]);
        }
    }
    let building = format!("#!/bin/sh\ncat {root}/submissions/accepted/right/run > run");
    package.write("submissions/accepted/by_build/build", &building);
    let finished = package.judge("--all-cases --json");
    assert_table(&finished, 1, &["MISS accepted/by_build accepted CE"]);
    let verdicts = field(&finished, "verdict");
    assert_eq!(
        verdicts.iter().positions(|it| it == "AC").collect_vec(),
        [8, 9]
    );
    assert_eq!(package.play("cat").0, "0: AC AC");
}
