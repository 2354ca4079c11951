//! Markup that several sections share.

pub(crate) mod card;
pub(crate) mod case_prefix;
pub(crate) mod controls;
pub(crate) mod glossary;
pub(crate) mod inline;
pub(crate) mod message;
pub(crate) mod message_content;
pub(crate) mod paginated_list;
pub(crate) mod panel;
pub(crate) mod party;
pub(crate) mod section_writer;
pub(crate) mod status;
pub(crate) mod table;
pub(crate) mod verdict_title;
