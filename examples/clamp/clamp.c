unsigned char times_clamped;

int clamp(int value, int least, int most) {
  if (value >= least && value <= most) return value;
  ++times_clamped;
  return value < least ? least : most;
}

int main(void) { return 0; }
