flat in ivec4 data[1];
layout(location = 0) out uint color;

void main() { color = paint(data[0], pixel().y); }
