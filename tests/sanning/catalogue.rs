use std::collections::HashSet;

use handoff_check::report::Code;

#[test]
fn codes_are_unique_and_have_complete_explanations() {
    let mut names = HashSet::new();
    for code in Code::iter_all() {
        let explanation = code.get_explanation();
        assert!(names.insert(code.as_str().to_lowercase()), "{code} is declared twice");
        assert!(!explanation.title.is_empty() && !explanation.title.ends_with('.'), "{code} needs a title");
        for sentence in [explanation.description, explanation.meaning, explanation.remediation] {
            assert!(sentence.ends_with('.'), "{code} lacks part of its explanation");
            let words: Vec<_> =
                sentence.split(|character: char| !character.is_alphabetic()).map(str::to_lowercase).collect();
            let is_forbidden_word = |word: &String| ["authentic", "trusted", "fraud"].contains(&word.as_str());
            assert!(!sentence.contains('!') && !words.iter().any(is_forbidden_word), "{code} overstates: {sentence}");
        }
        assert_eq!(Code::find_by_name(&code.as_str().to_uppercase()), Some(code));
    }
    assert_eq!(Code::find_by_name("no_such_code"), None);
}
