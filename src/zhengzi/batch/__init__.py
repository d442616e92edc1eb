"""Correct a corpus: a field of JSON Lines or Parquet, in one process or on Ray Data.

Each shard is read twice. First its texts go to the model in chunks, and their edits into a journal.
Then the shard is copied with those edits. So resuming, row order and the bytes of the output owe
nothing to where, how often or in what order a chunk was corrected.
"""
