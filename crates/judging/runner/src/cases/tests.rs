use std::fs;

use itertools::Itertools;
use tempfile::TempDir;

use super::*;

fn folder_with(files: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in files.split(' ') {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    folder
}

/// Each case as `input=answer`, or the file that is refused.
fn found(folder: &TempDir, argument: &str) -> String {
    let name = |path: &Path| {
        let below = path.strip_prefix(folder).unwrap();
        below.display().to_string().replace('\\', "/")
    };
    let pair = |case: &CaseFiles| {
        let files = [&case.input].into_iter().chain(&case.answer);
        files.map(|file| name(file)).join("=")
    };
    let mut finder = CaseFinder::default().skipping(&folder.path().join("saved"));
    match finder.find(&folder.path().join(argument)) {
        Ok(cases) => cases.iter().map(pair).join(" "),
        Err(Unjudged::Case { path, .. }) => format!("refused {}", name(&path)),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn each_layout_pairs_its_files() {
    for pairs in [
        "1.in=1.out 2.IN=2.OUT 3.In=3.ans",
        "in1.txt=out1.txt in2.txt=out2.txt",
        "INPUT.TXT=OUTPUT.TXT",
        "1/input.txt=1/output.txt 2/input.txt=2/expected.txt",
        "sample_input_1.txt=sample_output_1.txt",
        "in/1.txt=out/1.txt in/easy/1.txt=out/easy/1.txt in/time_out.txt=out/time_out.txt",
        "In/1.in=Out/1.ans",
        "input/input00.txt=output/output00.txt",
        "task.in.1=task.out.1 task.in.2a=task.out.2a",
        "1.in=1.out 2.in.txt=2.out 3.in=3.out.txt",
        "01=01.a 02 x.txt",
        "01=01.a 2.in=2.out 3.dat=3.ans",
        "test.1=test.1.ans test.2=test.2.ans",
        "a.in=a.out time-in.in=time-in.out time-out.in=time-out.out",
    ] {
        assert_eq!(found(&folder_with(&pairs.replace('=', " ")), ""), pairs);
    }
}

#[test]
fn what_lies_beside_cases_is_passed_over() {
    for other in [
        "1.in.out 1.out 1.my.out 1.in.bak 1.in~ 1.txt 1.desc 1.interaction",
        "a.out sol sol2.cpp 2.py gen_input.py README.md notes.txt my.out output.txt",
        ".2.in .git/2.in target/failures/ordinary/2.in saved/2.in",
    ] {
        let folder = folder_with(&format!("1.in 1.ans {other}"));
        assert_eq!(found(&folder, ""), "1.in=1.ans", "{other}");
    }
}

#[test]
fn a_file_that_looks_like_a_case_is_played_or_refused() {
    for (files, stray) in [
        ("1.in 1.out", "2.out"),
        ("a.in a.out", "b.out"),
        ("1.in", "2.inn"),
        ("1.in", "more/02"),
        ("small.in", "large.in.gz"),
        ("in1.txt out1.txt", "out2.txt"),
        ("task.in.1 task.out.1", "task.out.2"),
        ("in/x.txt out/x.txt", "out/y.txt"),
    ] {
        let folder = folder_with(&format!("{files} {stray}"));
        assert_eq!(found(&folder, ""), format!("refused {stray}"));
    }
}

#[test]
fn a_part_of_a_layout_can_be_named() {
    let folder = folder_with("in/1.txt out/1.txt in2.txt out2.txt saved/3.in target/failures/4.in");
    for (argument, expected) in [
        ("in", "in/1.txt=out/1.txt"),
        ("in/1.txt", "in/1.txt=out/1.txt"),
        ("in2.txt", "in2.txt=out2.txt"),
        ("saved", "saved/3.in"),
        ("target", "target/failures/4.in"),
    ] {
        assert_eq!(found(&folder, argument), expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn links_are_followed_and_names_that_differ_in_case_are_told_apart() {
    let folder = folder_with("cases/a.in cases/a.ans cases/A.in cases/A.ans more/1.in");
    for (target, link) in [("../more", "linked"), (".", "loop"), ("gone", "z.in")] {
        std::os::unix::fs::symlink(target, folder.path().join("cases").join(link)).unwrap();
    }
    assert_eq!(
        found(&folder, "cases"),
        "cases/A.in=cases/A.ans cases/a.in=cases/a.ans cases/linked/1.in cases/z.in"
    );
    assert_eq!(found(&folder_with("1.in 1.ans 1.ANS"), ""), "refused 1.in");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let folder = folder_with("1.in");
    let input = folder.path().join("1.in");
    let files = CaseFiles {
        input,
        answer: None,
    };
    let saved_and_read: [(&[u8], &[u8]); 5] = [
        (b"\xef\xbb\xbf1\r\n2\r", b"1\n2\r"),
        (b"\xff\xfe\xe9\0\r\0\n\0", "é\n".as_bytes()),
        (b"\xfe\xff\0\xe9\0\n", "é\n".as_bytes()),
        (b"caf\xe9\r\n", b"caf\xe9\n"),
        (b"\0binary\r\n", b"\0binary\r\n"),
    ];
    for (saved, read) in saved_and_read {
        fs::write(&files.input, saved).unwrap();
        assert_eq!(CaseText::read(&files).unwrap().input, read);
    }
}
