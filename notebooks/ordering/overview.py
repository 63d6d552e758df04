# %% [markdown]
# # The ordering paper and our verdict
#
# *Does the order of a table's rows and columns matter to a CNN, and can statistics find a good one?*
#
# {cite:t}`klepetko2022` detect malware by showing a CNN a table of running processes as if it were an
# image. Such a table has no natural order, so they try 252. They report that the choice matters, for
# some models enormously, and that sorting by correlation tends to pick a good one.
#
# **We find that order matters, but little sign that correlation finds a good one.** On our own recording, a
# LeNet-5 scores from {glue:text}`worst:.1%` to {glue:text}`best:.1%` over the 252 orders, and that is
# more than luck. With both axes correlated it scores {glue:text}`correlated:.1%`, where the average order
# has {glue:text}`average:.1%`. Boosted trees, to which order means nothing, reach
# {glue:text}`trees:.1%`.

# %% tags=["parameters", "remove-input"]
profile = "published"  # or "smoke", or "paper"
store = ""  # a folder of your own trials

# %% tags=["remove-input"]
from detectlab.book import page
from detectlab.grids.report import tables
from detectlab.grids.report.sources import chapter_trials
from detectlab.grids.study.bootstrap import with_draws
from detectlab.grids.study.claims import claim_parts
from detectlab.trials.rows import where

page.start()
trials = chapter_trials(profile, store)

# %% tags=["remove-cell"]
page.table("scorecard", tables.scorecard(claim_parts(with_draws(trials))))
page.table("tuning", tables.tuning_table(trials))

paper = where(trials, protocol="paper")
scores = where(paper, experiment="orders")["average_precision"]
block = where(paper, experiment="block")
correlated = where(block, model="lenet5", rows="correlated")
page.quote(
    worst=scores.min(),
    best=scores.max(),
    average=scores.mean(),
    correlated=correlated["average_precision"].mean(),
    trees=where(block, model="trees")["average_precision"].mean(),
    updates=int(correlated["steps"].iloc[0]),
)

# %% [markdown]
# ## The claims
#
# :::{table} Four of the paper's claims, tested on LeNet-5. Values are points of average precision. The paper's span its five deep models; ours are under its protocol. [The results](lenet.ipynb) give the intervals.
# ```{glue:md} scorecard
# :format: myst
# ```
# :::
#
# Two things set these verdicts apart from the paper. Its data is private, so we recorded our own, with
# harmless workloads in place of malware. And its headline results are for five deep CNNs, while these are for
# the small network of the authors' earlier study, which is cheap enough to repeat many times. So the
# verdicts, reached by [these rules](../evidence.md), are about the mechanism. With so few test
# experiments, most questions of *which* order is best stay open. The paper's other claims
# concern the deep models and maps of their insides, and this edition does not test them.
#
# ## How this part goes
#
# [Grids](grids.ipynb) turns a recording into images and looks for leaks. [Orders](orders.ipynb) builds the
# paper's algorithm and improves on it. Both run live. [Does order matter?](lenet.ipynb) is the replication.
#
# ## What the paper left open
#
# | Open point | Our choice |
# |---|---|
# | Which process gets which row | One row for each role, such as the second `gzip` of a tier; 20 spare rows for the rest. |
# | Scaling | Logarithms, from 0 to 1. Correlations are of these scaled values, which are what the CNN sees. |
# | An absent process | Left out of the correlations, and zero for the CNN. |
# | Undefined correlations | Zero within a sum. A pair with no defined correlation, or seen together fewer than ten times, has no link. |
# | The sums of the absolute and anti- relations | Over the metrics, as in eq. 3, whatever their printed index. |
# | Ties in Algorithm 1 | The feature with the best onward link wins. |
# | Which 252 orders | 18 of the rows by 14 of the columns. The paper names enough of them to infer this. |
# | Virtual machines | The three tiers of our shop. |
# | LeNet-5 | The classic layers, with ReLU and average pooling. |
# | Training | Adam, for {glue:text}`updates` updates of 32 grids. The rate rises for a tenth of them, then falls along a cosine. |
# | The area under the precision-recall curve | Average precision, with *injected* as the positive class. |
#
# ## Choosing the settings
#
# Under each protocol, every model tried four settings on the validation experiments, twice, with random
# orders and seeds that no result uses. The number of updates came from a short pilot on the same validation
# data. So did keeping the classic LeNet-5: max pooling, dropout and centred inputs did about as well. Several
# choices lie at the end of their range, the trees' among them, so those scores may be a little low.
#
# ::::{dropdown} The chosen settings
# :::{table} Mean average precision on the validation experiments, in per cent.
# ```{glue:md} tuning
# :format: myst
# ```
# :::
# ::::
