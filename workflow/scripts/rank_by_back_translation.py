from _job import job

from pictolex.corpus.tables import Corpus
from pictolex.lexicon.refinement.confidence import write_with_confidence
from pictolex.lexicon.scores import Scores
from pictolex.translation.unsupervised.bootstrapped import add_links
from pictolex.translation.unsupervised.synthetic import Synthetic

with job(snakemake) as (inputs, output, _):
    scores = add_links(Scores.load(inputs.lexicon), Synthetic.load(inputs.synthetic))
    scores.save(output.scores)
    corpora = map(Corpus.load, inputs.captions, inputs.vocabularies)
    write_with_confidence(output.table, output.verdict, scores, *corpora)
