layout(location = 0) out uint color;

void main() { color = paint(data[0], data[1].x); }
