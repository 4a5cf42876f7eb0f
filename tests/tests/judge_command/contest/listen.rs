//! `listen`, with a mock of the browser extension that posts to the port that the test opened.

use std::io::Write;
use std::net::{Ipv4Addr, TcpStream};

use serde_json::json;

use super::*;

fn start(folder: &TempDir) -> (Running, u16) {
    let listener = Running::start(command(folder, "listen --port 0 --once"));
    let said = listener.until("listening on port");
    let port = said.split(' ').find_map(|word| word.parse().ok()).unwrap();
    (listener, port)
}

/// The status of the reply.
fn post(port: u16, origin: &str, body: &Value) -> String {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    let body = body.to_string();
    let headers = format!(
        "Origin: {origin}\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    write!(stream, "POST / HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply[9..12].to_owned()
}

fn problem(title: &str) -> Value {
    json!({
        "name": title, "group": "Codeforces - Round", "interactive": title.contains("Guess"),
        "url": format!("https://codeforces.com/contest/1/problem/{}", &title[..1]),
        "timeLimit": 20_000, "memoryLimit": 256, "testType": "single",
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "2 2\n", "output": "4\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "batch": {"id": "one", "size": 3},
    })
}

#[test]
fn an_empty_folder_gets_from_a_contest_to_a_tested_upload() {
    let folder = folder_with(&[]);
    let (mut listener, port) = start(&folder);
    let second = run(&mut command(&folder, &format!("listen --port {port}")));
    assert_eq!(second.code, Some(2));
    assert_holds(
        &second.stderr,
        &[&format!("port {port} is in use"), "--port"],
    );

    let _silent = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    assert_eq!(
        post(port, "https://example.com", &problem("Z. Forged")),
        "403"
    );
    listener.until("web page");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let mut with_files = problem("C. Cows");
    with_files["input"] = json!({"type": "file", "fileName": "cows.in"});
    for problem in [problem("A. Sum"), problem("B. Guess"), with_files] {
        assert_eq!(post(port, "moz-extension://mock", &problem), "200");
    }
    let said = listener.until("c reads the file cows.in");
    assert_holds(&said, &["a: src/bin/a.rs, 2 samples", "b is interactive"]);
    assert!(listener.child.wait().unwrap().success());
    let settings = read(&folder, "testcases/a/problem.toml");
    assert_holds(
        &settings,
        &[
            "site = \"codeforces\"",
            "time-limit = 20\n",
            "memory-limit = 256",
        ],
    );

    write(&folder, "src/bin/a.rs", SUM);
    let finished = run(&mut command(&folder, "test a"));
    assert_eq!(finished.code, Some(0), "{finished:?}");
    assert_holds(&finished.stdout, &["2 of 2 cases won"]);
    assert!(finished
        .stdout
        .ends_with("upload: target/submissions/a.rs\n"));
    assert_holds(&read(&folder, "target/submissions/a.rs"), &["fn main() {"]);

    // Its samples are a dialogue, and prove nothing as ordinary cases.
    write(&folder, "src/bin/b.rs", SUM);
    let finished = run(&mut command(&folder, "test b"));
    assert_eq!(finished.code, Some(2));
    assert_holds(
        &finished.stderr,
        &["interactive", "testcases/b/problem.toml"],
    );
}
