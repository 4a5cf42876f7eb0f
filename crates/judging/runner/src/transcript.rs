//! Records a dialogue in Kattis's `.interaction` form, in bounded memory.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use itertools::Itertools;
use tempfile::SpooledTempFile;

use crate::text::printable;

/// A longer dialogue moves to a temporary file.
const MAX_BYTES_IN_MEMORY: usize = 2 << 20;
const SHOWN_LINE_CHARS: usize = 100;

/// A side of a dialogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// The judge or the interactor.
    Judge,
    /// The program that is judged.
    Contestant,
}

/// A dialogue: `<` starts each line of the judge's, and `>` each of the contestant's. A line
/// `---` comes between two passes.
#[derive(Debug)]
pub struct Transcript {
    store: BufWriter<SpooledTempFile>,
    /// Whose line has begun and not ended.
    mid_line: Option<Speaker>,
}

impl Default for Transcript {
    fn default() -> Self {
        Self::new()
    }
}

impl Transcript {
    /// An empty dialogue.
    pub fn new() -> Self {
        Self {
            store: BufWriter::new(SpooledTempFile::new(MAX_BYTES_IN_MEMORY)),
            mid_line: None,
        }
    }

    /// Adds what `speaker` said.
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) -> io::Result<()> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.mid_line != Some(speaker) {
                self.end_line()?;
                self.store.write_all(match speaker {
                    Speaker::Judge => b"<",
                    Speaker::Contestant => b">",
                })?;
            }
            self.store.write_all(piece)?;
            self.mid_line = (!piece.ends_with(b"\n")).then_some(speaker);
        }
        Ok(())
    }

    pub(crate) fn begin_pass(&mut self) -> io::Result<()> {
        self.end_line()?;
        self.store.write_all(b"---\n")
    }

    /// Writes the contestant's lines alone.
    pub(crate) fn write_output_to(&mut self, mut destination: impl Write) -> io::Result<()> {
        for line in self.replay()?.split(b'\n') {
            if let Some(text) = line?.strip_prefix(b">") {
                destination.write_all(text)?;
                destination.write_all(b"\n")?;
            }
        }
        destination.flush()
    }

    pub(crate) fn try_clone(&mut self) -> io::Result<Self> {
        let mut copy = Self::new();
        self.write_to(&mut copy.store)?;
        Ok(copy)
    }

    pub(crate) fn is_mid_line(&self) -> bool {
        self.mid_line.is_some()
    }

    /// Writes the whole dialogue, with each side's bytes as they were sent.
    pub fn write_to(&mut self, mut destination: impl Write) -> io::Result<()> {
        io::copy(&mut self.replay()?, &mut destination).map(drop)
    }

    /// Writes at most `max_bytes` of the dialogue and a line break, and says whether it goes on.
    pub fn write_start_to(
        &mut self,
        mut destination: impl Write,
        max_bytes: u64,
    ) -> io::Result<bool> {
        let mut dialogue = self.replay()?;
        io::copy(
            &mut dialogue.by_ref().take(max_bytes.saturating_sub(1)),
            &mut destination,
        )?;
        // One more byte shows whether the cut falls at the end of a line.
        let Some(&last) = dialogue.fill_buf()?.first() else {
            return Ok(false);
        };
        dialogue.consume(1);
        destination.write_all(&[last])?;
        if last != b'\n' {
            destination.write_all(b"\n")?;
        }
        Ok(!dialogue.fill_buf()?.is_empty())
    }

    /// The last `count` lines, shortened and made safe to print.
    pub fn last_lines(&mut self, count: usize) -> io::Result<Vec<String>> {
        let start = self.start_of_last(count)?;
        self.store.seek(SeekFrom::Start(start))?;
        let mut dialogue = BufReader::new(self.store.get_mut());
        let mut lines = Vec::new();
        while !dialogue.fill_buf()?.is_empty() {
            let mut start = Vec::new();
            // A character takes up to four bytes, and one more shows that the line goes on.
            let enough = 4 * (SHOWN_LINE_CHARS as u64 + 1);
            dialogue
                .by_ref()
                .take(enough)
                .read_until(b'\n', &mut start)?;
            if !start.ends_with(b"\n") {
                dialogue.skip_until(b'\n')?;
            }
            lines.push(printable(start.trim_ascii_end(), SHOWN_LINE_CHARS));
        }
        Ok(lines)
    }

    /// The offset of the first of the last `count` lines.
    fn start_of_last(&mut self, count: usize) -> io::Result<u64> {
        self.end_line()?;
        let mut end = self.store.seek(SeekFrom::End(0))?;
        let (mut line_breaks, mut block) = (0, [0; 1 << 13]);
        while end > 0 {
            let start = end.saturating_sub(block.len() as u64);
            let block = &mut block[..(end - start) as usize];
            self.store.seek(SeekFrom::Start(start))?;
            self.store.get_mut().read_exact(block)?;
            for index in block.iter().positions(|&byte| byte == b'\n').rev() {
                line_breaks += 1;
                if line_breaks > count {
                    return Ok(start + index as u64 + 1);
                }
            }
            end = start;
        }
        Ok(0)
    }

    fn end_line(&mut self) -> io::Result<()> {
        match self.mid_line.take() {
            Some(_) => self.store.write_all(b"\n"),
            None => Ok(()),
        }
    }

    fn replay(&mut self) -> io::Result<impl BufRead + '_> {
        self.end_line()?;
        self.store.rewind()?;
        Ok(BufReader::new(self.store.get_mut()))
    }
}
