# %% [markdown]
# # Does order matter?

# %% tags=["parameters", "remove-input"]
profile = "published"  # or "smoke", or "paper"
store = ""  # a folder of your own trials

# %% tags=["remove-input"]
from detectlab.book import page
from detectlab.grids.report import figures, tables
from detectlab.grids.report.sources import chapter_trials
from detectlab.grids.study.bootstrap import with_draws
from detectlab.grids.study.claims import claim_parts

page.start()
everything = chapter_trials(profile, store)
trials = with_draws(everything)
parts = claim_parts(trials)

# %% tags=["remove-cell"]
page.figure("convergence", figures.convergence_figure(everything))
page.figure("orders", figures.orders_figure(trials))
page.figure("spread", figures.spread_figure(trials))
page.figure("block", figures.block_figure(trials))
page.figure("gains", figures.gains_figure(trials))
page.figure("neighbours", figures.neighbours_figure(trials))
page.figure("workloads", figures.workloads_figure(trials))
page.table("variance", tables.variance_table(trials))
page.table("table4", tables.gains_table(trials))
page.table("searches", tables.searches_table(trials))
page.table("models", tables.models_table(trials))
page.table("controls", tables.controls_table(trials).map("{:.1%}".format))
page.table("parts", tables.parts_table(parts))
page.table("scorecard", tables.scorecard(parts))
page.table("tuning", tables.tuning_table(everything))
