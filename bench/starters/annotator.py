"""Naive Bayes on the character n-grams of a POI's name."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

from bench.method import AboutMethod, Annotation, Annotator, CityView, Question, Run

ABOUT = AboutMethod(home=("annotation",), paper="", cost=2)


class Starter(Annotator):
    smoothing: float = 0.01  # each annotated attribute is a setting: --set smoothing=0.1

    def annotate(self, city: CityView, question: Question, run: Run) -> Annotation:
        """One row of class scores for each target, and a function that gives every POI's vector."""
        grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 3)).fit_transform(" " + city.names + " ")
        model = MultinomialNB(alpha=self.smoothing).fit(grams[question.train], question.labels)
        chances = np.zeros((len(city), len(question.classes)))
        chances[:, model.classes_] = model.predict_proba(grams)  # the training POIs may lack a class
        return Annotation(scores=chances[question.targets], vectors=lambda: grams)
