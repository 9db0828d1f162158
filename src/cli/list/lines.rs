//! The lines of a list or a script, in UTF-8, UTF-16 or Windows-1251, and with any line ends.

use std::collections::VecDeque;
use std::io;

use encoding_rs::{Decoder, Encoding};
use stonepurse_engine::runtime::Control;

use super::input::{Arrival, Input, Patience};

/// The bytes of the longest line.
const LONGEST: usize = 1 << 17;

/// How the files begin that people give in place of text.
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
    /// It was too long, and its end is dropped.
    pub is_cut: bool,
}

pub(crate) struct Lines {
    input: Input,
    control: Control,
    /// Once anything but plain ASCII has arrived.
    decoder: Option<Decoder>,
    undecoded: Vec<u8>,
    /// Decoded text, which is split up to `start`.
    text: String,
    start: usize,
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
            decoder: None,
            undecoded: Vec::new(),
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

    /// The line after the next `skipped`. It is `None` at the end, when patience runs out, and
    /// when the work is cancelled.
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

    /// Takes the text up to the next line end.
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

    /// Says whether it is worth going on.
    fn read(&mut self, patience: Patience) -> io::Result<bool> {
        if self.has_ended {
            if !self.unfinished.text.is_empty() {
                self.end_line();
            }
            return Ok(false);
        } else if self.control.is_cancelled() {
            return Ok(false);
        }
        match self.input.next(patience)? {
            Arrival::Bytes(bytes) => self.undecoded.extend(bytes),
            Arrival::End => self.has_ended = true,
            Arrival::NotYet => return Ok(matches!(patience, Patience::Endless)),
        }
        self.decode()?;
        Ok(true)
    }

    fn decode(&mut self) -> io::Result<()> {
        let is_first = self.decoder.is_none();
        // A line break or a zero shows whether it is UTF-16, unless it is all that has come.
        let is_telling =
            self.undecoded.len() > 1 && self.undecoded.iter().any(|byte| b"\n\r\0".contains(byte));
        if is_first
            && !(is_telling
                || self.undecoded == b"\n"
                || self.undecoded.len() > LONGEST
                || self.has_ended)
        {
            return Ok(());
        }
        let bytes = std::mem::take(&mut self.undecoded);
        self.start = 0;
        let is_at_start = is_first && self.unfinished.number == 1;
        let foreign = NOT_TEXT.iter().find(|(magic, _)| is_at_start && bytes.starts_with(magic));
        if let Some(&(_, cause)) = foreign {
            return Err(io::Error::other(cause));
        }
        if is_first && bytes.iter().all(|byte| (1..0x80).contains(byte)) {
            self.text = String::from_utf8(bytes).expect("it is ASCII");
            return Ok(());
        }
        let decoder = self.decoder.get_or_insert_with(|| encoding(&bytes).new_decoder());
        let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a chunk is small");
        self.text = String::with_capacity(room);
        // With that much room it takes all bytes.
        let _ = decoder.decode_to_string(&bytes, &mut self.text, self.has_ended);
        if is_at_start && self.text.contains('\0') {
            return Err(io::Error::other("this is not text; save it as CSV or as plain text"));
        }
        Ok(())
    }
}

/// UTF-16 without a mark shows in the zeros beside its ASCII. The decoder heeds a mark.
fn encoding(bytes: &[u8]) -> &'static Encoding {
    let zeros_from = |first| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let is_broken = str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some());
    let is_mostly = |own, other| zeros_from(own) > 8 * zeros_from(other) + bytes.len() / 64;
    if is_mostly(0, 1) {
        encoding_rs::UTF_16BE
    } else if is_mostly(1, 0) {
        encoding_rs::UTF_16LE
    } else if is_broken {
        encoding_rs::WINDOWS_1251
    } else {
        encoding_rs::UTF_8
    }
}
