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
        "Likeliest first", "Asks about the row of the whole table that is most likely to be one that you want.", "main"
    ),
    "uncertainty": About("Uncertainty", "Asks about the row that the model is least sure of.", "main"),
    "dqn": About(
        "Learned DQN",
        "A small neural network, trained on other tables, picks the row that should put the most guesses right.",
        "main",
    ),
    "deal": About(
        "DEAL ensemble",
        "Our tuned form of DEAL: several strategies each propose a row, and those that proved useful lately "
        "get more say.",
        "main",
    ),
    "random": About("Random", "Asks about any row: the baseline to beat.", "fixed rule"),
    "coverage": About(
        "Coverage",
        "Asks about the row that stands for the most doubtful rows that no labelled one is like.",
        "fixed rule",
    ),
    "density": About("Density", "Asks about the most typical row.", "fixed rule"),
    "furthest-first": About("Furthest first", "Asks about the row least like any labelled so far.", "fixed rule"),
    "representative": About(
        "Representative", "Asks about the middle of the biggest group of uncertain rows (two classes).", "fixed rule"
    ),
    "quire": About("QUIRE", "Asks about rows that are both uncertain and like many others.", "fixed rule"),
    "bmdr": About(
        "BMDR",
        "Asks about rows that make the labelled ones a fair sample, and that are uncertain (two classes).",
        "fixed rule",
    ),
    "dqn-paper": About(
        "DQN as published",
        "The learned network of the DQN paper; with more than two classes, it takes one against the rest.",
        "learned",
    ),
    "evolved": About(
        "Evolved scorer",
        "A weighted sum of eight facts about a row, tuned by evolution to reach a target accuracy early.",
        "learned",
    ),
    "lal-ind": About(
        "LAL independent",
        "Predicts how much each row would lower the error, from practice on random labels (two classes).",
        "learned",
    ),
    "lal-iter": About(
        "LAL iterative",
        "Predicts how much each row would lower the error, from practice on its own picks (two classes).",
        "learned",
    ),
    "deal-paper": About(
        "DEAL as published",
        "DEAL exactly as printed: it often explores at random, and its weights barely move.",
        "adaptive",
    ),
    "albl": About("ALBL ensemble", "Like DEAL, but it never forgets: it looks for one best expert.", "adaptive"),
    "comb": About("COMB ensemble", "Favours the experts whose rows even out the predicted classes.", "adaptive"),
    "lsa": About("LSA ensemble", "Learns a weighted sum of its experts' scores, instead of following one.", "adaptive"),
    "algd": About(
        "ALGD ensemble", "Looks for classes that have not turned up, as well as for uncertain rows.", "adaptive"
    ),
    "dual": About("DUAL", "Starts with typical rows, then switches once towards uncertain ones.", "adaptive"),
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


def about(strategy: str) -> About:
    """A strategy's title and summary. A user's own strategy has its registered name as its title."""
    summary = STRATEGIES[strategy].summary
    return _BUILT_IN[strategy] if summary is None else About(strategy, summary, "added")


def title_of(name: str) -> str:
    """The title of a strategy or an expert. Any other name, such as a policy's, is returned unchanged."""
    return about(name).title if name in STRATEGIES else _OTHER_TITLES.get(name, name)
