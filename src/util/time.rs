//! Timestamp formatting and parsing.

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

/// Formats Unix time in `milliseconds` as RFC 3339, to the second.
pub(crate) fn format_timestamp(milliseconds: u64) -> String {
    match OffsetDateTime::from_unix_timestamp((milliseconds / 1000).cast_signed()) {
        Ok(date_time) => {
            let ((year, month, day), (hour, minute, second)) = (date_time.to_calendar_date(), date_time.to_hms());
            format!("{year}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z", u8::from(month))
        }
        Err(_) => format!("{milliseconds} ms after 1970"),
    }
}

/// Parses an RFC 3339 time as Unix time in milliseconds.
pub(crate) fn parse_unix_milliseconds(text: &str) -> Option<i64> {
    let date_time = OffsetDateTime::parse(text, &Rfc3339).ok()?;
    Some(date_time.unix_timestamp() * 1000 + i64::from(date_time.millisecond()))
}
