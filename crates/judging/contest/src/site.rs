//! Which site a problem's page is on.

/// Each domain, with the name that the bundler knows its site by.
const SITES: [(&str, &str); 9] = [
    ("acmicpc.net", "baekjoon"),
    ("atcoder.jp", "atcoder"),
    ("codeforces.com", "codeforces"),
    ("codeforces.net", "codeforces"),
    ("codingame.com", "codingame"),
    ("dmoj.ca", "dmoj"),
    ("judge.yosupo.jp", "library-checker"),
    ("kattis.com", "kattis"),
    ("yukicoder.me", "yukicoder"),
];

/// The name of the site that `url` is on, if the bundler knows that one.
pub fn site_of(url: &str) -> Option<&'static str> {
    let host = format!(".{}", parts(url).next()?.to_ascii_lowercase());
    let is_within = |domain: &str| host.ends_with(&format!(".{domain}"));
    let found = SITES.iter().find(|(domain, _)| is_within(domain));
    found.map(|(_, site)| *site)
}

/// The host of a URL, and then each part of its path.
pub(crate) fn parts(url: &str) -> impl Iterator<Item = &str> {
    let address = url.split_once("://").map_or("", |(_, rest)| rest);
    let address = address.split(['?', '#']).next().unwrap_or_default();
    address.split('/').filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_names_the_site() {
        for (url, site) in [
            ("https://atcoder.jp/contests/abc1/tasks/a", Some("atcoder")),
            ("https://M1.Codeforces.com?x", Some("codeforces")),
            ("https://open.kattis.com/problems/x", Some("kattis")),
            ("https://notatcoder.jp/a", None),
            ("https://atcoder.jp.example.com/atcoder.jp", None),
            ("https://example.com#.atcoder.jp", None),
            ("", None),
        ] {
            assert_eq!(site_of(url), site, "{url}");
        }
    }
}
