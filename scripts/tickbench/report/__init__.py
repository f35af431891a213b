"""Tables, charts and SUMMARY.md, made from reduced evidence."""
