"""All that hosts share: sources, strokes, events, changes of pack and the budget."""
