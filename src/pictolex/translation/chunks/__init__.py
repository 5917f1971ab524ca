"""The chunk-based translation model of Watanabe, Sumita and Okuno (2003).

It is a noisy channel, so it generates the sentence to translate, `f` (the paper's J), from its
translation `e` (the paper's E).
"""
