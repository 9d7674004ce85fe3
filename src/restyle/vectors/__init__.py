"""GloVe, pretrained word vectors, and word pieces fitted into their space. No torch is needed."""
