"""The English word classes that turning a question into a statement, and back, relies on."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MODALS = word_set("can could may might must shall should will would")
DO = word_set("do does did")
BE = word_set("am is are was were")
HAVE = word_set("has have had")
AUXILIARIES = MODALS | DO | BE | HAVE
QUESTION_WORDS = word_set("who whom whose what when where which why how")
PRONOUNS = word_set("i we he she they you it there anyone anybody someone somebody everyone one")
DEMONSTRATIVES = word_set("this that these those")
DETERMINERS = (
    word_set("a an the my our his her their your its any each every both either") | DEMONSTRATIVES
)
PREPOSITIONS = word_set("of in on at for from to with by under about over until till within after")
ADVERBS = word_set(
    "still just really now legally simply also even ever actually then only already not "
    "automatically always personally too instead later lawfully fully validly definitely somehow"
)
VERBS = word_set(
    "accept acquire act add affect agree allow appeal apply appoint approve argue ask assign "
    "avoid back ban be bear become begin belong bill bind block borrow break bring build buy call "
    "cancel carry cease challenge change charge chase check choose claim close collect come "
    "compel confirm continue count cover cross cut decide decline deduct delay delete demand deny "
    "deposit dig disclose dismiss divide do drop end enforce enter evict exclude exercise exist "
    "expect expire fall file fire fix follow force get give go hand happen have help hire hold "
    "ignore include increase insist invoke join keep kick know lapse last leave lend let limit "
    "live look lose make matter mean move need object offset order override owe own pass pay "
    "prevent protect pull put quit raise rank reach receive reclaim recover reduce refund refuse "
    "register reject rely remain remove renew rent repair repay replace require rescind return "
    "revoke run sack say see seize sell send set share show sign split stand start stay stop "
    "sublet sue survive take tell terminate throw transfer treat turn undo use void wait waive "
    "walk want win withdraw withhold work"
)
PREDICATES = word_set(
    "able binding bound correct due enforceable enough fair final fine free gone good illegal "
    "invalid legal liable lost mine necessary off ok okay ours paid possible responsible right "
    "safe stuck theirs true valid void voidable wrong his hers going meant effective lawful out "
    "up"
)
