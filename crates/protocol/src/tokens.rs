//! Splits a byte stream at white space, without waiting for a byte that it does not need.

use std::io::{self, BufRead};

/// The longest token that a channel reads. The limit stops an endless one from filling memory.
pub const MAX_TOKEN_BYTES: usize = 1 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug)]
pub(crate) struct Tokens<R> {
    pub(crate) input: R,
    at_start: bool,
}

impl<R: BufRead> Tokens<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            input,
            at_start: true,
        }
    }

    /// The next token: empty at the end of input, and cut one byte past the limit when too long.
    pub(crate) fn next_token(&mut self) -> io::Result<Vec<u8>> {
        let mut token = Vec::new();
        while token.len() <= MAX_TOKEN_BYTES {
            match self.peek()? {
                Some(byte) if !byte.is_ascii_whitespace() => token.push(byte),
                Some(_) if token.is_empty() => {}
                _ => break,
            }
            self.input.consume(1);
            if self.at_start && token == BYTE_ORDER_MARK {
                token.clear();
            }
        }
        self.at_start = false;
        Ok(token)
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                filled => return filled.map(|bytes| bytes.first().copied()),
            }
        }
    }
}
