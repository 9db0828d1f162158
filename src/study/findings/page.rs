pub(super) fn write(_: &super::data::Data) -> crate::Result<String> {
    Ok(String::new())
}
