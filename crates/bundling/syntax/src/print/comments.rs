//! Finds the comments of a source file, which its tokens lack, and puts them back among them.

use std::ops::RangeInclusive;

use proc_macro2::LineColumn;

use super::atoms::{Atom, Class, Place, Reader};

/// The comments of one file that have not been taken yet, in order.
#[derive(Default)]
pub struct Comments(Vec<Comment>);

pub struct Comment {
    pub text: String,
    pub line: usize,
    /// The line where the code that it stands above starts, not counting attributes.
    pub code_line: usize,
    pub is_doc: bool,
    /// Whether it stands in a module, rather than inside an item or among tests.
    pub is_between_items: bool,
    /// Whether no code comes before it.
    pub is_heading: bool,
    place: Place,
    /// The end of the token before it, and the start of the token after it.
    neighbours: Place,
}

/// One line of comment, whatever `text` holds.
pub fn line_comment(text: &str) -> String {
    // rustc rejects a comment with a bare carriage return or a change of text direction.
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    format!("// {}", text.replace(is_unsafe, " "))
        .trim_end()
        .to_owned()
        + "\n"
}

impl Comments {
    /// `source` is the text that the file's tokens were read from.
    pub fn of(source: &str) -> Self {
        let Ok(code) = source.parse() else {
            return Self::default();
        };
        let atoms = Reader::PLACED.atoms_of(&code);
        let mut cursor = Cursor {
            rest: source,
            position: LineColumn { line: 1, column: 0 },
        };
        let mut comments: Vec<Comment> = Vec::new();
        // For each open group, whether it is the body of a module; and how deep an open attribute is.
        let (mut groups, mut attribute_depth) = (Vec::new(), None);
        let mut without_code = 0;
        let mut is_heading = true;
        for at in 0..=atoms.len() {
            let atom = atoms.get(at);
            let end_of_file = LineColumn {
                line: usize::MAX,
                column: 0,
            };
            let place = atom.and_then(|it| it.place).unwrap_or(Place {
                start: end_of_file,
                end: end_of_file,
            });
            let neighbours = Place {
                start: cursor.position,
                end: place.start,
            };
            let doc = atom
                .filter(|it| it.class == Class::DocComment)
                .map(|it| (it.text.clone(), place));
            let plain = std::iter::from_fn(|| cursor.comment_before(place.start));
            comments.extend(plain.chain(doc).map(|(text, own)| Comment {
                text,
                line: own.start.line,
                code_line: own.start.line,
                is_doc: own.start == place.start,
                is_between_items: groups.iter().all(|&is_module| is_module),
                is_heading,
                place: own,
                neighbours,
            }));
            cursor.skip_to(place.end);

            let Some(atom) = atom else { break };
            match atom.class {
                Class::Open => groups.push(opens_module(&atoms[..at])),
                Class::Close => {
                    groups.pop();
                    // A comment that ends a group stands above nothing.
                    if attribute_depth.is_none() {
                        without_code = comments.len();
                    }
                    attribute_depth = attribute_depth.filter(|&depth| depth < groups.len());
                }
                Class::Symbol if atom.text == "#" => {
                    attribute_depth = attribute_depth.or(Some(groups.len()))
                }
                Class::Word if attribute_depth.is_none() => {
                    for comment in &mut comments[without_code..] {
                        comment.code_line = place.start.line;
                    }
                    (without_code, is_heading) = (comments.len(), false);
                }
                _ => {}
            }
        }
        Self(comments)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Comment> {
        self.0.iter()
    }

    /// Takes the plain comments between items that start above `line`.
    pub fn take_above(&mut self, line: usize) -> Vec<Comment> {
        let end = self.0.partition_point(|comment| comment.line < line);
        self.0
            .extract_if(..end, |comment| comment.is_between_items && !comment.is_doc)
            .collect()
    }

    /// Takes the plain comments that start on these lines.
    pub fn take_within(&mut self, lines: RangeInclusive<usize>) -> Vec<Comment> {
        self.0
            .extract_if(.., |comment| {
                lines.contains(&comment.line) && !comment.is_doc
            })
            .collect()
    }

    /// `atoms`, with the plain comments that stand next to any of them. The comments of code that
    /// was dropped have no such neighbour.
    pub(super) fn mixed_into(&mut self, atoms: Vec<Atom>) -> Vec<Atom> {
        let mut mixed = Vec::with_capacity(atoms.len());
        let last = atoms.len() - 1;
        for (at, atom) in atoms.into_iter().enumerate() {
            let Some(place) = atom.place else {
                mixed.push(atom);
                continue;
            };
            let first = self.0.partition_point(|it| it.neighbours.end < place.start);
            let end = self
                .0
                .partition_point(|it| it.neighbours.start <= place.end);
            let is_wanted =
                |it: &mut Comment| !it.is_doc && (at < last || it.line <= place.end.line);
            let mut beside = self.0.extract_if(first.min(end)..end, is_wanted).peekable();
            let as_atom = |it: Comment| Atom {
                text: it.text,
                class: Class::Comment,
                place: Some(it.place),
                is_shown: false,
            };
            mixed.extend(
                std::iter::from_fn(|| beside.next_if(|it| it.place.start < place.start))
                    .map(as_atom),
            );
            mixed.push(atom);
            mixed.extend(beside.map(as_atom));
        }
        mixed
    }
}

/// Whether a group that follows these atoms is the body of a module that is not for tests.
fn opens_module(before: &[Atom]) -> bool {
    matches!(before, [.., keyword, name] if keyword.text == "mod" && !name.text.starts_with("test"))
}

struct Cursor<'s> {
    rest: &'s str,
    position: LineColumn,
}

impl Cursor<'_> {
    /// The next comment, if it starts before `limit`.
    fn comment_before(&mut self, limit: LineColumn) -> Option<(String, Place)> {
        while self.position < limit && !self.rest.starts_with('/') {
            self.advance()?;
        }
        let (start, text) = (self.position, self.rest);
        if start >= limit {
            return None;
        }
        let text = &text[..comment_length(text)];
        text.chars().try_for_each(|_| self.advance());
        Some((
            text.trim_end().to_owned(),
            Place {
                start,
                end: self.position,
            },
        ))
    }

    fn skip_to(&mut self, position: LineColumn) {
        while self.position < position && self.advance().is_some() {}
    }

    fn advance(&mut self) -> Option<()> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        self.position = match next {
            '\n' => LineColumn {
                line: self.position.line + 1,
                column: 0,
            },
            _ => LineColumn {
                column: self.position.column + 1,
                ..self.position
            },
        };
        Some(())
    }
}

/// The length of the comment that `text` starts with. Block comments nest.
fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        (depth, at) = match pair {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
        if depth == 0 {
            return at;
        }
    }
    text.len()
}
