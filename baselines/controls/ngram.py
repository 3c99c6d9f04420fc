"""A linear SVM on the TF-IDF of the name's character n-grams."""

from typing import Any

from pydantic import PositiveInt
from sklearn.feature_extraction.text import TfidfVectorizer

from bench.learn.svm import SvmAnnotator
from bench.method import AboutMethod, CityView, Question, Run

ABOUT = AboutMethod(control=True, cost=5)


class Ngram(SvmAnnotator):
    longest: PositiveInt = 3

    def features(self, city: CityView, question: Question, run: Run) -> list[Any]:
        grams = TfidfVectorizer(analyzer="char", ngram_range=(1, self.longest), sublinear_tf=True)
        marked = " " + city.names + " "  # so that n-grams can tell a name's two ends
        return [grams.fit(marked[question.train]).transform(marked)]
