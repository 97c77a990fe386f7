//! Guesses whether a prompt teaches something lasting. The agent makes the judgement; this only
//! chooses the moments at which it is asked to.

use super::clauses::{Clause, clauses};

/// A prompt whose signs add up to this looks like a teaching.
const ENOUGH: usize = 4;
/// People who explain something use more words than those who give an order. A prompt gets a point
/// for each of these numbers of words that it has.
const EXPLAINING_WORDS: [usize; 2] = [15, 40];
/// In a longer prompt, a weak sign is more often part of a specification.
const MOST_WORDS_FOR_WEAK_SIGNS: usize = 150;

/// One way in which people teach.
struct Sign {
    weight: usize,
    /// Whether it counts in a question too.
    may_ask: bool,
    phrases: &'static [&'static str],
}

#[rustfmt::skip]
const SIGNS: [Sign; 10] = [
    // They ask for it to be kept.
    Sign { weight: 5, may_ask: true, phrases: &[
        "(add|create|make|write|update|record|save) (a|this as a|that as a|it a|it as a|your|the|this to the|this to your|a cursor|a project|cursor) (rule|rules|note|guideline|guidelines)$",
        "(add|create|make|write|record) (a|this as a|it a|a cursor|a project) (rule|note) (that|to always|to never|for yourself|for all|so|about)",
        "(your rules|standing instruction|write down|for future reference|for the future|to remember it|to remember this)",
        "(add|put|write|update|modify|save|record) *(agents md|claude md|gemini md|the rules|cursorrules|copilot instructions)",
        "(写|加|记|存|更新|添加|记录)(进|到|入|下来)*(规则|规范|rules|记忆)", "(帮我存下来|存下来|记下来|记录下来|牢记|切记|记住了)",
    ] },
    // They say that it holds from now on.
    Sign { weight: 5, may_ask: false, phrases: &[
        "(from now on|from here on|going forward|in future|as a rule|by convention|our convention|when i say|whenever you|every time you|each time you|any time you)",
        "^(next time|in the future)", "(next time|in the future)$",
        "(以后|今后|往后|从现在|之后的|后续|下次)*(都|不要|别|请|必须|记得|不用|一律|统一)", "我说*(意思|就是)",
    ] },
    // They have said it before.
    Sign { weight: 5, may_ask: true, phrases: &[
        "(i|ive|we|weve) (already |just |have |had |have already |)(told you|asked you|agreed|said not|said to|said no|said dont|said before)",
        "(how many times do i|how many times have i|you keep forgetting|why do you keep|you still keep|you always|you never|i thought we|as i told|like i said|as i mentioned|as i said|i already said|we already decided)",
        "^reminder$", "^(again|once more)$", "^you *again$", "^(why are|why did|why do|why would) you *again",
        "(说过|讲过|告诉过你|提醒过|强调过|说了多少|说了几|再说一遍|再次强调|我都说了|不是说了|不是让你|我说了|老规矩)", "你(怎么|为什么|为啥|)(又|总是|老是)", "(怎么|为什么)又(把|用|改|去|给)",
    ] },
    // They give an order that has no end.
    Sign { weight: 5, may_ask: false, phrases: &[
        "^(always|never)", "^(you|we) (should |must |need to |have to |will |do |)(always|never)", "(dont|do not|not) ever",
        "^(make sure|be sure|remember) (to|you|that you) (always|never)", "(must never|must always|off limits|under no circumstances|under any circumstances)",
        "(严禁|永远不|永远别|绝对不|千万别|千万不|一律|务必|任何时候|任何情况)", "^(禁止|不许|不准)", "每次*(都要|之前|之后|都得)",
    ] },
    // They say how things are done here.
    Sign { weight: 4, may_ask: false, phrases: &[
        "^(we|were|we are|our team|this project|this repo|the project) (dont |do not |not |only |no longer |already |)(use|uses|using|keep|keeps|prefer|follow|follows|install|run|runs|deploy|moved|switched|store)",
        "^(i|id|i would) (prefer|rather|dont want you|do not want you|never want|always want)", "^in this (project|repo|repository|codebase|code base)",
        "^(dont forget we|dont forget that|keep in mind|bear in mind|fyi|btw|for the record)", "by the way$",
        "(我们|咱们|本项目|这个项目|项目里|项目中|我)(的项目|项目|都|只|一般|统一|不|是|)(用|使用|采用|习惯|喜欢|偏好|约定)", "^(应该|要)(用|使用)", "(用|使用|说)(中文|英文)(回答|回复|交流|沟通|写)", "中文(回答|回复)",
    ] },
    // They object to how the agent works.
    Sign { weight: 4, may_ask: false, phrases: &[
        "^(dont|do not|stop|quit) (use|using|touch|touching|edit|editing|modify|modifying|run|running|commit|committing|push|pushing|hardcode|hard code|hardcoding|guess|guessing|assume|assuming|ask|asking|mock|mocking|install|delete|deleting|creating|adding|changing|making|trying|writing|apologizing)",
        "you (shouldnt|should not|mustnt|must not|cant just|are not allowed|arent allowed|dont need to|do not need to|only need to|are supposed to|should be using|should use|should have)", "^you keep (adding|using|changing|making|doing|removing|trying|running|putting|breaking)",
        "(不要|别|不用|不能|不应该|不需要你)(再|随便|擅自|自己|自动|总是|乱|给我|直接|)(用|使用|动|碰|运行|启动|执行|提交|写死|硬编码|猜|问我|创建|生成|引入|乱|擅自|修改)",
    ] },
    // The rest are weak, and count only together.
    Sign { weight: 2, may_ask: true, phrases: &[
        "^(dont|do not|avoid|stop)", "(instead of|rather than)", "^not", "(shouldnt|should not|must not|no need|dont like|dont want|do not want|only want)", "why (did|didnt|are|do|would) you",
        "(不要|不需要|不应该|不允许|而不是|避免|无需)", "你(为什么|怎么)",
    ] },
    Sign { weight: 2, may_ask: false, phrases: &[
        "(always|never|everywhere|anywhere|every time|whenever|consistent|consistently|convention|conventions|standard|belongs|belong)",
        "(统一|始终|所有的|都要|都是|都用|都走|规范|约定|原则|保持一致)",
    ] },
    Sign { weight: 2, may_ask: false, phrases: &[
        "(we|our|myself|manually|production|staging)", "^(note|important|remember|make sure|ensure|use|prefer|follow|only)", "(should be|must be|has to be|have to be|is only|are only)",
        "(我们|我自己|手动|线上|生产环境|注意|必须|应该|只能|只需|记得)",
    ] },
    Sign { weight: 1, may_ask: false, phrases: &["^(no|nope|wrong|thats wrong|thats not)", "(because|otherwise)", "^(不对|不是|错了)", "(因为|否则)"] },
];

/// What is said only of the task in hand, or only seems to be a rule.
#[rustfmt::skip]
const PASSING: &[&str] = &[
    "(for now|yet|this time|right now|for the moment|never mind|dont worry|dont stop|dont forget to)",
    "(先不|先别|暂时|这次|这一步)",
];

/// Whether what a person typed looks like a correction, a rule or a lasting fact.
pub fn looks_like_teaching(typed: &str) -> bool {
    let mut clauses = clauses(typed);
    let words: usize = clauses.iter().map(Clause::word_count).sum();
    let is_long = words > MOST_WORDS_FOR_WEAK_SIGNS;
    clauses.retain(|clause| !clause.has_any(PASSING));
    let mut sum = EXPLAINING_WORDS.iter().filter(|least| words >= **least).count();
    for sign in SIGNS.iter().filter(|sign| !is_long || sign.weight >= ENOUGH) {
        let shows_it =
            |clause: &Clause| (sign.may_ask || !clause.is_question) && clause.has_any(sign.phrases);
        if clauses.iter().any(shows_it) {
            sum += sign.weight;
        }
    }
    sum >= ENOUGH
}
