//! Records as bytes, in bincode.

use bincode::config::standard;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Encodes a record, for [`decode`] to read.
pub fn encode(record: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(record, standard()).expect("numbers and lists can be encoded")
}

/// Decodes the record at the start of `bytes`, and returns it with the bytes that follow it.
/// Returns `None` if the bytes do not begin with such a record.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<(T, &[u8])> {
    let (record, len) = bincode::serde::decode_from_slice(bytes, standard()).ok()?;
    Some((record, &bytes[len..]))
}
