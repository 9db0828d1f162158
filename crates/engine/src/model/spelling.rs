//! Writing positions and numbers quickly.

use std::fmt;

/// Text that is built from small counts, in bytes that have room for it and for three more.
/// An export spells millions of positions, and `write!` would take most of its time.
pub struct Spelling<'a> {
    bytes: &'a mut [u8],
    len: usize,
}

/// More than the text of a built-in game's position needs.
const POSITION_BYTES: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(4))]
struct Digits {
    text: [u8; 2],
    len: u8,
}

/// Of the counts below 100.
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

    #[inline(always)]
    pub fn text(&mut self, text: &[u8]) {
        self.bytes[self.len..][..text.len()].copy_from_slice(text);
        self.len += text.len();
    }

    /// Adds the first `len` bytes of `text`, which is quicker where both have a few to spare.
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

    /// Adds a character or none, without a branch.
    #[inline(always)]
    pub(crate) fn letter_if(&mut self, is_wanted: bool, letter: u8) {
        self.bytes[self.len] = letter;
        self.len += usize::from(is_wanted);
    }

    /// Adds a count, and the character after it.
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

    /// Adds counts with commas between them, and the character after the last.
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

    #[inline(always)]
    pub fn replace_last(&mut self, letter: u8) {
        self.bytes[self.len - 1] = letter;
    }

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

/// Gives its length.
#[cold]
fn long_count(bytes: &mut [u8], count: i32, after: u8) -> usize {
    let mut text = Spelling::new(bytes);
    text.text(itoa::Buffer::new().format(count).as_bytes());
    text.text(&[after]);
    text.len
}

/// A position that writes its own text.
pub trait Spelt {
    fn spell(&self, text: &mut Spelling);

    /// For [`Encoding::write_position`](super::Encoding::write_position).
    #[inline(always)]
    fn append_to(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&[0; POSITION_BYTES]);
        let mut text = Spelling::new(&mut out[start..]);
        self.spell(&mut text);
        let len = text.len();
        out.truncate(start + len);
    }

    /// For `Display`.
    fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = [0; POSITION_BYTES];
        let mut text = Spelling::new(&mut bytes);
        self.spell(&mut text);
        f.write_str(str::from_utf8(text.finish()).expect("notation is ASCII"))
    }
}
