//! The words and punctuation by which one piece of a file shows that it depends on another.

use crate::base::text::is_unspaced;

/// Words that turn what stands under them into a prohibition, a warning or an exception.
#[rustfmt::skip]
const WARNINGS: &[&str] = &[
    "never", "not", "no", "dont", "donts", "cannot", "avoid", "without", "forbidden", "prohibited",
    "banned", "disallowed", "deprecated", "obsolete", "legacy", "outdated", "bad", "wrong",
    "incorrect", "anti", "antipatterns", "mistakes", "pitfalls", "gotchas", "only", "except",
    "exception", "exceptions", "unless", "ask", "optional", "off limits", "out of scope", "不", "别",
    "勿", "禁", "避免", "错误", "錯誤", "反例", "反模式", "废弃", "过时", "红线", "仅", "只", "例外", "除非",
    "❌", "🚫", "⛔", "✗", "×",
];
/// Openings that continue what was said before.
#[rustfmt::skip]
const CONTINUATIONS: &[&str] = &[
    "this", "that", "these", "those", "it", "its", "they", "such", "then", "otherwise", "else",
    "however", "but", "and", "or", "so", "instead", "except", "exception", "exceptions", "unless",
    "because", "why", "reason", "rationale", "therefore", "note", "for example", "for instance",
    "example", "examples", "e g", "i e", "if so", "if not", "in that case", "in this case",
    "after that", "afterwards", "alternatively", "likewise", "the same", "same", "both", "neither",
    "doing so", "how to apply", "这", "這", "该", "它", "否则", "否則", "但", "然后", "然後", "除非",
    "例外", "例如", "比如", "因为", "原因", "因此", "所以", "或者", "注意", "示例", "其中", "warning", "caution",
    "此", "警告",
];
/// Words with which a text speaks of the order just before it, wherever they stand.
#[rustfmt::skip]
const REFERENCES: &[&str] = &[
    "do this", "do that", "do so", "doing this", "this command", "that command", "run this", "run it",
    "这样做", "这么做", "该命令", "此命令", "这个命令", "该操作", "此操作",
];
/// Words with which a warning announces what it forbids, and does not say it.
#[rustfmt::skip]
const ANNOUNCEMENTS: &[&str] =
    &["things", "what not", "what to avoid", "under any circumstances", "事项", "事項", "行为", "行為"];
/// Labels that are a prohibition or an order and nothing else.
#[rustfmt::skip]
const BARE_LABELS: &[&str] = &[
    "never", "never do", "dont", "donts", "do not", "must not", "avoid", "forbidden", "do", "dos",
    "always", "禁止", "严禁", "不要", "避免", "必须", "推荐",
];
/// Words that make what follows depend on a condition.
#[rustfmt::skip]
const CONDITIONS: &[&str] =
    &["if", "when", "whenever", "before", "after", "while", "for", "如果", "若", "时", "時", "之前", "之后"];
/// Words that point at all that was said before.
#[rustfmt::skip]
const BACK_POINTERS: &[&str] = &[
    "above", "of these", "of those", "of them", "of this", "these rules", "上述", "以上", "上面",
];
/// Words that point at what follows.
#[rustfmt::skip]
const FORWARD_POINTERS: &[&str] = &[
    "following", "follows", "below", "these", "以下", "如下", "下列", "下面", "下述",
];
/// Words that speak of a whole section.
#[rustfmt::skip]
const SECTION_POINTERS: &[&str] = &[
    "this section", "the rest of", "everything below", "applies only", "only applies", "apply only",
    "only apply", "本节", "本章", "本節", "仅适用", "只适用",
];
/// Last words that leave a sentence for a list to finish, so that its items count only together.
#[rustfmt::skip]
const OPEN_ENDINGS: &[&str] = &[
    "when", "if", "unless", "until", "of", "are", "is", "to", "either", "with", "without", "for",
    "requires", "order", "steps", "checklist", "时", "条件", "步骤", "顺序", "之一", "流程",
];

/// Whether a text forbids, warns or limits.
pub fn warns(text: &str) -> bool {
    has_any(text, WARNINGS)
}

/// Whether a text goes on from the one before it.
pub fn continues(text: &str) -> bool {
    let words = spaced_words(&text[..text.floor_char_boundary(60)]);
    let start = words.trim_start();
    let refers_back = has_any(text, REFERENCES) && !ends_with_colon(text);
    refers_back
        || CONTINUATIONS.iter().any(|phrase| match start.strip_prefix(phrase) {
            Some(rest) => !phrase.is_ascii() || rest.starts_with(' '),
            None => false,
        })
}

/// Whether a line warns of what follows it, as `**Never**` and "Things to avoid." do.
pub fn leads_into_warning(text: &str) -> bool {
    let text = text.trim();
    let leads_in = is_label(text) || ends_with_colon(text) || announces(text);
    leads_in && !text.contains('\n') && warns(text)
}

/// Whether a text says that something follows.
pub fn announces(text: &str) -> bool {
    points_forward(text) || (word_count(text) <= 8 && has_any(text, ANNOUNCEMENTS))
}

/// Whether a text is only a word such as "Never" or "Do".
pub fn is_bare_label(text: &str) -> bool {
    text.len() < 40 && BARE_LABELS.contains(&spaced_words(text).trim())
}

/// Whether a text names a condition.
pub fn has_condition(text: &str) -> bool {
    has_any(text, CONDITIONS)
}

/// Whether a text speaks of all that stands before it.
pub fn points_back(text: &str) -> bool {
    has_any(text, BACK_POINTERS)
}

/// Whether a text speaks of what follows it.
pub fn points_forward(text: &str) -> bool {
    has_any(text, FORWARD_POINTERS)
}

/// Whether a text speaks of its whole section.
pub fn speaks_of_section(text: &str) -> bool {
    has_any(text, SECTION_POINTERS)
}

/// Whether a label leaves a sentence open, as "Deploy only when" does.
pub fn is_left_open(label: &str) -> bool {
    let words = spaced_words(label);
    OPEN_ENDINGS.iter().any(|ending| match words.trim_end().strip_suffix(ending) {
        Some(before) => !ending.is_ascii() || before.ends_with(' '),
        None => false,
    })
}

/// Whether a text is one line that only names what follows, as `**Don't**` and `Never:` do.
pub fn is_label(text: &str) -> bool {
    let text = text.trim();
    if text.contains('\n') || text.starts_with('@') {
        return false;
    }
    let unadorned = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"*_`".contains(c));
    let is_emphasised = ["**", "__", "*", "_"].iter().any(|mark| {
        let inside = unadorned.trim_end_matches([':', '：']).strip_prefix(mark);
        inside.and_then(|rest| rest.strip_suffix(mark)).is_some_and(|words| !words.contains(mark))
    });
    let words = word_count(text);
    if ends_a_sentence(text) {
        return is_emphasised && words <= 2;
    }
    words <= 3 || (is_emphasised && words <= 12) || (ends_with_colon(text) && words <= 4)
}

/// Whether a text ends with a colon or an ellipsis, which may be in bold.
pub fn ends_with_colon(text: &str) -> bool {
    let text = without_closing_marks(text);
    text.ends_with([':', '：', '…']) || text.ends_with("...")
}

/// Whether a text ends with a full stop or the like.
pub fn ends_a_sentence(text: &str) -> bool {
    without_closing_marks(text).ends_with(['.', '!', '?', '。', '！', '？'])
        && !ends_with_colon(text)
}

/// Counts the words of a text. Two Chinese characters make one.
pub fn word_count(text: &str) -> usize {
    let unspaced = text.chars().filter(|c| is_unspaced(*c)).count();
    let spaced = text.split(|c: char| c.is_whitespace() || is_unspaced(c));
    spaced.filter(|word| word.contains(char::is_alphanumeric)).count() + unspaced.div_ceil(2)
}

fn without_closing_marks(text: &str) -> &str {
    text.trim_end().trim_end_matches(['*', '_'])
}

/// Whether a text has one of these phrases: as whole words, or anywhere if it is not English.
fn has_any(text: &str, phrases: &[&str]) -> bool {
    let words = spaced_words(text);
    let has = |phrase: &str| {
        if !phrase.is_ascii() {
            return text.contains(phrase);
        }
        words.match_indices(phrase).any(|(at, _)| {
            words[..at].ends_with(' ') && words[at + phrase.len()..].starts_with(' ')
        })
    };
    phrases.iter().any(|phrase| has(phrase))
}

/// Returns a text in lower case with no apostrophes, and a space for each run of punctuation and at
/// each end.
fn spaced_words(text: &str) -> String {
    let mut words = " ".to_owned();
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_alphanumeric() {
            words.push(c.to_ascii_lowercase());
        } else if !words.ends_with(' ') {
            words.push(' ');
        }
    }
    words + " "
}
