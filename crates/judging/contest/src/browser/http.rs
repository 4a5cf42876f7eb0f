//! Reads one request, and decides whether it is the extension's.

use std::io::{self, BufRead, BufReader, Read, Write};

use super::Problem;

/// The most that a problem may take, with its samples.
pub const MAX_BODY_MIB: u64 = 16;
const MAX_HEAD_BYTES: u64 = 16 << 10;
const MAX_HEADERS: usize = 64;
/// The extension gives this port a line `json` before the body, and no content type.
const PREFIXED_PORT: u16 = 4243;

/// Why a request was not taken. Any web page can have the browser post to a loopback port.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// Its `Origin` is no browser extension.
    #[error("it comes from a web page ({0}), and not from the extension")]
    WebPage(String),
    /// Its method is another.
    #[error("it is no POST")]
    NotPost,
    /// Its content type is another.
    #[error("its Content-Type is not application/json")]
    NotJson,
    /// It does not say how long it is.
    #[error("it has no Content-Length")]
    NoLength,
    /// It is past [`MAX_BODY_MIB`].
    #[error("it is larger than {MAX_BODY_MIB} MiB")]
    TooLarge,
    /// Its body is not the JSON of a problem.
    #[error("it is not the JSON of a problem: {0}")]
    NotProblem(#[from] serde_json::Error),
    /// It is no HTTP, or it broke off.
    #[error("it could not be read: {0}")]
    Unreadable(#[from] io::Error),
}

impl Refusal {
    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::WebPage(_) => "403 Forbidden",
            Self::NotPost => "405 Method Not Allowed",
            Self::NoLength => "411 Length Required",
            Self::TooLarge => "413 Content Too Large",
            Self::NotJson => "415 Unsupported Media Type",
            Self::NotProblem(_) | Self::Unreadable(_) => "400 Bad Request",
        }
    }
}

/// The problem in a request that came to `port`.
pub(super) fn read_problem(stream: impl Read + Write, port: u16) -> Result<Problem, Refusal> {
    let mut stream = BufReader::new(stream);
    let head = read_head(&mut stream)?;
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(io::Error::other)?;
    let values = |name: &'static str| {
        let headers = request.headers.iter();
        let named = headers.filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value))
    };

    if let Some(origin) = values("origin").find(|origin| !is_extension(origin)) {
        return Err(Refusal::WebPage(origin.into_owned()));
    }
    if request.method != Some("POST") {
        return Err(Refusal::NotPost);
    }
    if port != PREFIXED_PORT && !values("content-type").any(|it| is_json(&it)) {
        return Err(Refusal::NotJson);
    }
    let length = values("content-length").find_map(|it| it.trim().parse::<u64>().ok());
    let length = length.ok_or(Refusal::NoLength)?;
    if length > MAX_BODY_MIB << 20 {
        return Err(Refusal::TooLarge);
    }
    if values("expect").any(|it| it.eq_ignore_ascii_case("100-continue")) {
        let go_on = b"HTTP/1.1 100 Continue\r\n\r\n";
        stream.get_mut().write_all(go_on)?;
    }

    let mut body = vec![0; length as usize];
    stream.read_exact(&mut body)?;
    match body.strip_prefix(b"json\n") {
        Some(json) if port == PREFIXED_PORT => Ok(serde_json::from_slice(json)?),
        _ => Ok(serde_json::from_slice(&body)?),
    }
}

/// All up to the first blank line.
fn read_head(stream: impl BufRead) -> io::Result<Vec<u8>> {
    let mut stream = stream.take(MAX_HEAD_BYTES);
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if stream.read_until(b'\n', &mut head)? == 0 {
            return Err(io::Error::other("its headers do not end"));
        }
    }
    Ok(head)
}

/// Every browser has a scheme such as `moz-extension`, which no page can claim.
fn is_extension(origin: &str) -> bool {
    origin
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
}

fn is_json(content_type: &str) -> bool {
    let media_type = content_type.split(';').next().unwrap_or_default();
    media_type.trim().eq_ignore_ascii_case("application/json")
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY: &str = r#"{"name": "A. Sum", "url": "u", "tests": []}"#;
    const JSON: &str = "Content-Type: application/json; charset=utf-8\r\n";

    fn status_of(request: String, port: u16) -> &'static str {
        match read_problem(io::Cursor::new(request.into_bytes()), port) {
            Ok(problem) if problem.title == "A. Sum" => "200",
            Ok(_) => "another problem",
            Err(refusal) => &refusal.status()[..3],
        }
    }

    fn post(headers: &str, body: &str) -> String {
        let length = body.len();
        format!("POST / HTTP/1.1\r\n{headers}content-length: {length}\r\n\r\n{body}")
    }

    #[test]
    fn takes_only_json_from_an_extension_or_a_program() {
        let from = |origin| post(&format!("{JSON}Origin: {origin}\r\n"), BODY);
        let headed = |rest| format!("POST / HTTP/1.1\r\n{JSON}{rest}\r\n\r\n{BODY}");
        for (request, status) in [
            (post(JSON, BODY), "200"),
            (from("chrome-extension://abc"), "200"),
            (from("moz-extension://abc"), "200"),
            (from("https://example.com"), "403"),
            (from("http://localhost:8000"), "403"),
            (from("https://my-extension://"), "403"),
            (from("null"), "403"),
            (post("Content-Type: text/plain\r\n", BODY), "415"),
            (
                post("Content-Type: text/plain; application/json\r\n", BODY),
                "415",
            ),
            (post("", BODY), "415"),
            (post(JSON, "{}"), "400"),
            (post(JSON, &"[".repeat(100_000)), "400"),
            (post(JSON, &format!("json\n{BODY}")), "400"),
            (post(&"X: y\r\n".repeat(9_000), BODY), "400"),
            (headed("Content-Length: 99"), "400"),
            (headed("Content-Length: 99999999999999"), "413"),
            (headed("Transfer-Encoding: chunked"), "411"),
            ("OPTIONS / HTTP/1.1\r\n\r\n".to_owned(), "405"),
            ("\x16\x03\x01\n\n".to_owned(), "400"),
        ] {
            assert_eq!(status_of(request.clone(), 10043), status, "{request:.200}");
        }
    }

    #[test]
    fn one_port_gets_a_line_before_the_json() {
        let request = post("", &format!("json\n{BODY}"));
        assert_eq!(status_of(request, PREFIXED_PORT), "200");
    }
}
