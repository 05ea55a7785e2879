"""What the screen calls each strategy and model, with a sentence for someone who has read neither paper."""

from typing import NamedTuple

from alcore.strategies.registry import STRATEGIES


class About(NamedTuple):
    title: str
    summary: str
    # The menus keep each group of strategies together.
    group: str = ""


MODEL_TITLES = {
    "auto": About("Automatic", "Combines several models, and relies most on those that guess your labels best."),
    "logistic": About("Logistic regression", "Separates the classes with a straight line. Reliable with few labels."),
    "linear-svm": About("Linear SVM", "Separates the classes with the straight line that leaves the widest gap."),
    "svm": About("RBF SVM", "Separates the classes with a smooth, curved line."),
    "forest": About("Forest", "Lets 100 randomised decision trees vote."),
}
METRIC_TITLES = {
    "accuracy": "Accuracy",
    "balanced-accuracy": "Balanced accuracy",
    "macro-f1": "Macro F1",
    "auc": "AUC",
}
_BUILT_IN = {
    "likeliest": About(
        "Likeliest first", "It picks the row of the whole table that is most likely to be one that you want.", "main"
    ),
    "uncertainty": About("Uncertainty", "It picks the row that the model is least sure of.", "main"),
    "dqn": About(
        "Learned DQN",
        "A small neural network, which has practised on other tables, picks the row that it expects to help most.",
        "main",
    ),
    "deal": About(
        "DEAL ensemble",
        "Several strategies each propose a row, and those whose rows proved useful lately are followed more often.",
        "main",
    ),
    "random": About("Random", "It picks rows at random. A good strategy should do better than this.", "fixed rule"),
    "coverage": About(
        "Coverage",
        "It picks a row that is like many others which the model is unsure of and which have no label nearby.",
        "fixed rule",
    ),
    "density": About("Density", "It picks the most typical row.", "fixed rule"),
    "furthest-first": About("Furthest first", "It picks the row least like any labelled so far.", "fixed rule"),
    "representative": About(
        "Representative",
        "It picks the middle of the biggest group of uncertain rows (for two classes only).",
        "fixed rule",
    ),
    "quire": About("QUIRE", "It picks rows that are both uncertain and like many others.", "fixed rule"),
    "bmdr": About(
        "BMDR",
        "It picks uncertain rows that make the labelled ones a fair sample of the table (for two classes only).",
        "fixed rule",
    ),
    "dqn-paper": About(
        "DQN as published",
        "The neural network as it was first published. It learned to pick rows on small tables with two classes.",
        "learned",
    ),
    "evolved": About(
        "Evolved scorer",
        "It adds up eight facts about each row, with weights that were tuned by trial and error on other tables.",
        "learned",
    ),
    "lal-ind": About(
        "LAL independent",
        "It predicts how much each row would help the model, from practice with random rows (for two classes only).",
        "learned",
    ),
    "lal-iter": About(
        "LAL iterative",
        "It predicts how much each row would help the model, from practice with its own picks (for two classes only).",
        "learned",
    ),
    "deal-paper": About(
        "DEAL as published",
        "DEAL exactly as in its paper. It often picks at random, and hardly learns which strategy to follow.",
        "adaptive",
    ),
    "albl": About(
        "ALBL ensemble", "It tries several strategies, and settles on the one that has done best overall.", "adaptive"
    ),
    "comb": About(
        "COMB ensemble", "It tries several strategies, and favours those that even out the guessed classes.", "adaptive"
    ),
    "lsa": About(
        "LSA ensemble", "It learns how to add up several strategies' scores, instead of following one.", "adaptive"
    ),
    "algd": About(
        "ALGD ensemble", "It looks for classes that have not turned up, as well as for uncertain rows.", "adaptive"
    ),
    "dual": About(
        "DUAL", "It starts with typical rows, and later turns to those that the model is unsure of.", "adaptive"
    ),
}
# Names that appear among an ensemble's experts, but are not strategies.
_OTHER_TITLES = {"exploration": "Exploration", "novelty": "Novelty"}
# The traits by which a learned strategy explains its choice of a row.
TRAITS = {
    "unsure": "the model is less sure of it",
    "sure": "the model is surer of it",
    "far from labels": "it is less like the labelled rows",
    "near labels": "it is more like the labelled rows",
    "atypical": "it is less typical of the table",
    "typical": "it is more typical of the table",
    "uninformative": "its label would say less about other uncertain rows",
    "informative": "its label would say more about other uncertain rows",
    "near unlabelled": "it is more like the unlabelled rows",
    "far from unlabelled": "it is less like the unlabelled rows",
    "leans to few labels": "the model's guess for it is a class with fewer labels",
    "leans to many labels": "the model's guess for it is a class with more labels",
    "leans to rare guess": "the model's guess for it is a class that it guesses less often",
    "leans to common guess": "the model's guess for it is a class that it guesses more often",
    "few changes": "its answer could change fewer guesses",
    "many changes": "its answer could change more guesses",
    "few labels": "its likeliest classes have fewer labels",
    "many labels": "its likeliest classes have more labels",
    "rare classes": "its likeliest classes seem rarer",
    "common classes": "its likeliest classes seem commoner",
    "labels disagree": "the labels of similar rows agree less with the model's guess",
    "labels agree": "the labels of similar rows agree more with the model's guess",
    "guesses disagree": "similar rows get the same guess less often",
    "guesses agree": "similar rows get the same guess more often",
    "sure neighbours": "the model is surer of similar rows",
    "unsure neighbours": "the model is less sure of similar rows",
}
# Shown where a strategy is chosen for sorting rows. docs/results/strategies.md has the measurements.
WHEN_WORTH_IT = {
    "uncertainty": "It is a good default: with two or three classes, the others were seldom better in our tests.",
    "dqn": "Choose it for a table of numbers with many classes, or with logistic regression. Elsewhere it did about as "
    "well as Uncertainty in our tests.",
    "deal": "Choose it to watch strategies compete. In our tests it usually left a few per cent more wrong rows than "
    "the other two main strategies.",
}


def about(strategy: str) -> About:
    """A strategy's title and summary. A user's own strategy has its registered name as its title."""
    summary = STRATEGIES[strategy].summary
    return _BUILT_IN[strategy] if summary is None else About(strategy, summary, "added")


def title_of(name: str) -> str:
    """The title of a strategy or an expert. Any other name, such as a policy's, is returned unchanged."""
    return about(name).title if name in STRATEGIES else _OTHER_TITLES.get(name, name)
