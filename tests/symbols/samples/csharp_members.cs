record Point(
    int X,
    string? Name);
