//! Parses the markup that `view` generates.
//!
//! A full HTML parser is unnecessary: the templates close every element, and `maud` escapes `<`, `>`, `&` and `"`
//! everywhere else.

use crate::util::text::unescape_html;

pub(super) enum Node<'a> {
    Text(String),
    Element(Element<'a>),
}

#[derive(Default)]
pub(super) struct Element<'a> {
    pub(super) name: &'a str,
    attributes: &'a str,
    pub(super) children: Vec<Node<'a>>,
}

impl<'a> Element<'a> {
    pub(super) fn get_attribute(&self, name: &str) -> Option<&'a str> {
        let (_, rest) = self.attributes.split_once(&format!("{name}=\""))?;
        rest.split('"').next()
    }

    pub(super) fn has_class(&self, class: &str) -> bool {
        self.get_attribute("class").is_some_and(|classes| classes.split(' ').any(|class_name| class_name == class))
    }

    pub(super) fn iter_elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }
}

/// Parses `markup` into the children of an unnamed root element.
pub(super) fn parse_markup(markup: &str) -> Element<'_> {
    let mut current_element = Element::default();
    let mut ancestors = Vec::new();
    for (tag, text) in markup.split('<').filter_map(|segment| segment.split_once('>')) {
        if !tag.starts_with('/') {
            let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
            ancestors.push(std::mem::replace(&mut current_element, Element { name, attributes, children: Vec::new() }));
        } else if let Some(parent) = ancestors.pop() {
            let closed_element = std::mem::replace(&mut current_element, parent);
            current_element.children.push(Node::Element(closed_element));
        }
        if !text.is_empty() {
            current_element.children.push(Node::Text(unescape_html(text)));
        }
    }
    current_element
}
