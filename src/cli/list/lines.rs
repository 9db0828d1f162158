//! Splits a list or a script into lines. The input is UTF-8, or UTF-16 with a byte order mark, and
//! lines may end in LF, CRLF or CR. Invalid bytes become U+FFFD, so a comment in another encoding
//! does no harm.

use std::collections::VecDeque;
use std::io;

use encoding_rs::{Decoder, UTF_8};
use stonepurse_engine::runtime::Control;

use super::input::{Arrival, Input, Patience};

/// The most bytes that a line may have.
const LONGEST: usize = 1 << 17;

/// The first bytes of binary files that people give in place of text, each with its error message.
const NOT_TEXT: [(&[u8], &str); 4] = [
    (b"\x1f\x8b", "it is packed with gzip; unpack it, or pipe it in through zcat"),
    (b"PK\x03\x04", "it is a workbook or a zip archive; save the sheet as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "it is a workbook; save the sheet as CSV"),
    (
        b"PAR1\x15",
        "Parquet is read only as a list of positions, from a file and not through a pipe",
    ),
];

#[derive(Default)]
pub(crate) struct Line {
    pub number: u64,
    pub text: String,
    /// The line was longer than `LONGEST`, so `text` lacks its end.
    pub is_cut: bool,
}

pub(crate) struct Lines {
    input: Input,
    control: Control,
    /// Decodes UTF-8, unless a byte order mark says UTF-16. A decoding `Read` would wait for three
    /// bytes to look for that mark. This decoder does not, so a program that has sent only `4\n`
    /// gets its answer.
    decoder: Decoder,
    has_begun: bool,
    /// The text decoded last. What comes before `start` has been split into lines already.
    text: String,
    start: usize,
    /// The last line ended in CR, so an LF that comes next belongs to the same line end.
    follows_return: bool,
    unfinished: Line,
    ahead: VecDeque<Line>,
    has_ended: bool,
}

impl Lines {
    pub(crate) fn new(input: Input, control: &Control) -> Self {
        Self {
            input,
            control: control.clone(),
            decoder: UTF_8.new_decoder(),
            has_begun: false,
            text: String::new(),
            start: 0,
            follows_return: false,
            unfinished: Line { number: 1, ..Line::default() },
            ahead: VecDeque::new(),
            has_ended: false,
        }
    }

    pub(super) fn input(&self) -> &Input {
        &self.input
    }

    /// Looks at a coming line without taking it: the next line if `skipped` is 0, the line after
    /// that if it is 1, and so on. Returns `None` at the end of the input, when patience runs out,
    /// and when the work is cancelled.
    pub(crate) fn peek(&mut self, skipped: usize, patience: Patience) -> io::Result<Option<&Line>> {
        while self.ahead.len() <= skipped {
            if self.start < self.text.len() {
                self.split();
            } else if !self.read(patience)? {
                break;
            }
        }
        Ok(self.ahead.get(skipped))
    }

    /// Takes a line that [`peek`](Self::peek) has shown.
    pub(crate) fn pop(&mut self) -> Line {
        self.ahead.pop_front().expect("the line was seen")
    }

    /// Moves the text up to the next line end into the unfinished line, and ends that line if it
    /// can.
    fn split(&mut self) {
        let rest = &self.text[self.start..];
        if std::mem::take(&mut self.follows_return) && rest.starts_with('\n') {
            self.start += 1;
            return;
        }
        let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        let part = &rest[..end.unwrap_or(rest.len())];
        let line = &mut self.unfinished;
        line.is_cut |= line.text.len() + part.len() > LONGEST;
        if !line.is_cut {
            line.text.extend(part.split('\u{feff}'));
        }
        self.start += part.len();
        if let Some(end) = end {
            self.follows_return = rest[end..].starts_with('\r');
            self.start += 1;
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        let next = Line { number: self.unfinished.number + 1, ..Line::default() };
        self.ahead.push_back(std::mem::replace(&mut self.unfinished, next));
    }

    /// Reads and decodes more input. Returns `false` if the caller should stop: at the end of the
    /// input, when patience runs out, and when the work is cancelled.
    fn read(&mut self, patience: Patience) -> io::Result<bool> {
        if self.has_ended {
            if !self.unfinished.text.is_empty() {
                self.end_line();
            }
            return Ok(false);
        } else if self.control.is_cancelled() {
            return Ok(false);
        }
        let bytes = match self.input.next(patience)? {
            Arrival::Bytes(bytes) => bytes,
            Arrival::End => Vec::new(),
            Arrival::NotYet => return Ok(matches!(patience, Patience::Endless)),
        };
        self.has_ended = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length(bytes.len()).expect("a chunk is small");
        self.text = String::with_capacity(room);
        self.start = 0;
        // With that much room, the decoder takes all bytes.
        let _ = self.decoder.decode_to_string(&bytes, &mut self.text, self.has_ended);
        if !std::mem::replace(&mut self.has_begun, true) {
            check_is_text(&bytes, &self.text)?;
        }
        Ok(true)
    }
}

/// Refuses a file that is not text, judging by its first `bytes` and the `text` that they decode
/// to.
fn check_is_text(bytes: &[u8], text: &str) -> io::Result<()> {
    let known =
        NOT_TEXT.iter().find(|(magic, _)| bytes.starts_with(magic)).map(|&(_, cause)| cause);
    let unknown = "this is not text in UTF-8; save it as CSV or as plain text, in UTF-8";
    let cause = known.or(text.contains('\0').then_some(unknown));
    cause.map_or(Ok(()), |cause| Err(io::Error::other(cause)))
}
