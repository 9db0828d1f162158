//! Writing positions and numbers quickly.

use std::fmt;

/// Builds text, mostly of small counts, in a buffer of bytes. The buffer must have room for the
/// text and for three more bytes. An export spells millions of positions, and `write!` would take
/// most of the export's time.
pub struct Spelling<'a> {
    bytes: &'a mut [u8],
    len: usize,
}

/// The size of the buffer for one position, which is more than any built-in game needs.
const POSITION_BYTES: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(4))]
struct Digits {
    text: [u8; 2],
    len: u8,
}

/// The digits of each count below 100.
static DIGITS: [Digits; 100] = {
    let mut all = [Digits { text: [0; 2], len: 0 }; _];
    let mut count = 0;
    while count < 100 {
        all[count as usize] = match count {
            ..10 => Digits { text: [b'0' + count, 0], len: 1 },
            _ => Digits { text: [b'0' + count / 10, b'0' + count % 10], len: 2 },
        };
        count += 1;
    }
    all
};

impl<'a> Spelling<'a> {
    #[inline(always)]
    pub(crate) fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, len: 0 }
    }

    /// Adds these bytes.
    #[inline(always)]
    pub fn text(&mut self, text: &[u8]) {
        self.bytes[self.len..][..text.len()].copy_from_slice(text);
        self.len += text.len();
    }

    /// Adds the first `len` bytes of `text`. If `len` is at most `SPARE`, and both `text` and the
    /// buffer have `SPARE` bytes, it copies all `SPARE` of them, since a copy of fixed length is
    /// quicker.
    #[inline(always)]
    pub(crate) fn prefix<const SPARE: usize>(&mut self, text: &[u8], len: usize) {
        match (text.first_chunk::<SPARE>(), self.bytes[self.len..].first_chunk_mut()) {
            (Some(text), Some(place)) if len <= SPARE => {
                *place = *text;
                self.len += len;
            }
            _ => self.text(&text[..len]),
        }
    }

    /// Adds `letter` if it is wanted, without a branch.
    #[inline(always)]
    pub(crate) fn letter_if(&mut self, is_wanted: bool, letter: u8) {
        self.bytes[self.len] = letter;
        self.len += usize::from(is_wanted);
    }

    /// Adds a count, followed by the character `after`.
    #[inline(always)]
    pub fn count(&mut self, count: impl Into<i32>, after: u8) {
        let count = count.into();
        let Some(&digits) = DIGITS.get(count as usize) else {
            self.len += long_count(&mut self.bytes[self.len..], count, after);
            return;
        };
        // There is no branch on the number of digits, which a processor could not predict.
        let Digits { text, len } = digits;
        let len = usize::from(len % 4);
        let place = &mut self.bytes[self.len..self.len + 4];
        place[..2].copy_from_slice(&text);
        place[len] = after;
        self.len += len + 1;
    }

    /// Adds counts with commas between them, followed by the character `after`.
    #[inline(always)]
    pub fn counts(&mut self, counts: &[impl Into<i32> + Copy], after: u8) {
        if counts.iter().fold(true, |all, &count| all & (0..10).contains(&count.into())) {
            let (pairs, _) = self.bytes[self.len..][..2 * counts.len()].as_chunks_mut();
            for (pair, &count) in pairs.iter_mut().zip(counts) {
                *pair = [b'0' + count.into() as u8, b','];
            }
            self.len += 2 * counts.len();
        } else {
            counts.iter().for_each(|&count| self.count(count, b','));
        }
        self.replace_last(after);
    }

    /// Replaces the last character of the text, which must not be empty.
    #[inline(always)]
    pub fn replace_last(&mut self, letter: u8) {
        self.bytes[self.len - 1] = letter;
    }

    /// Removes the last character of the text, which must not be empty.
    #[inline(always)]
    pub fn drop_last(&mut self) {
        self.len -= 1;
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn finish(self) -> &'a [u8] {
        &self.bytes[..self.len]
    }
}

/// Writes a count that [`DIGITS`] does not have, followed by `after`. Returns the number of bytes
/// written.
#[cold]
fn long_count(bytes: &mut [u8], count: i32, after: u8) -> usize {
    let mut text = Spelling::new(bytes);
    text.text(itoa::Buffer::new().format(count).as_bytes());
    text.text(&[after]);
    text.len
}

/// A position that writes its own text.
pub trait Spelt {
    /// Adds the position's text, which must be ASCII and at most 125 bytes long.
    fn spell(&self, text: &mut Spelling);

    /// Appends the position's text to `out`, as
    /// [`Encoding::write_position`](super::Encoding::write_position) must.
    #[inline(always)]
    fn append_to(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&[0; POSITION_BYTES]);
        let mut text = Spelling::new(&mut out[start..]);
        self.spell(&mut text);
        let len = text.len();
        out.truncate(start + len);
    }

    /// Writes the position's text to `f`, as `Display` must.
    fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = [0; POSITION_BYTES];
        let mut text = Spelling::new(&mut bytes);
        self.spell(&mut text);
        f.write_str(str::from_utf8(text.finish()).expect("notation is ASCII"))
    }
}
