"""The topics that the table and the report can speak of, with a module for each.

To add one, write a module that defines a `Topic` named TOPIC, and list it here.
"""

from . import (
    fairness,
    independence,
    influences,
    jackpot,
    kinds,
    length,
    minutes,
    my_chance,
    patterns,
    prizes,
    stages,
    ties,
)

# Sentences, columns and plots all follow this order.
TOPICS = (
    length.TOPIC,
    minutes.TOPIC,
    ties.TOPIC,
    influences.TOPIC,
    stages.TOPIC,
    prizes.TOPIC,
    my_chance.TOPIC,
    jackpot.TOPIC,
    independence.TOPIC,
    kinds.TOPIC,
    fairness.TOPIC,
    patterns.TOPIC,
)

_plots = sorted((plot for topic in TOPICS for plot in topic.plots), key=lambda plot: plot.part)
PLOTS = {plot.function.__name__: plot for plot in _plots}
