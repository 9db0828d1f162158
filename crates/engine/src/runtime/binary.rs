//! Records as bytes, in bincode.

use bincode::config::standard;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(record: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(record, standard()).expect("numbers and lists can be encoded")
}

/// The record at the start of some bytes, and the rest of them.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<(T, &[u8])> {
    let (record, len) = bincode::serde::decode_from_slice(bytes, standard()).ok()?;
    Some((record, &bytes[len..]))
}
