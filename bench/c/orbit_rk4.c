// ../programs/orbit_rk4.core in C.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  double x, y, z;
} Vec;

typedef struct {
  Vec position, velocity;
} Phase;

static Vec add(Vec u, Vec v) {
  return (Vec){u.x + v.x, u.y + v.y, u.z + v.z};
}

static Vec scale(double k, Vec v) {
  return (Vec){k * v.x, k * v.y, k * v.z};
}

static double dot(Vec u, Vec v) {
  return u.x * v.x + u.y * v.y + u.z * v.z;
}

static Phase slope(Phase s) {
  double r2 = dot(s.position, s.position);
  Vec pull = scale(-1 / (r2 * sqrt(r2)), s.position);
  return (Phase){s.velocity, add(pull, (Vec){0, 0, -0.1 * s.position.z})};
}

static Phase advance(double h, Phase s, Phase d) {
  return (Phase){add(s.position, scale(h, d.position)), add(s.velocity, scale(h, d.velocity))};
}

static Phase rk4(double h, Phase s) {
  Phase k1 = slope(s), k2 = slope(advance(h / 2, s, k1)), k3 = slope(advance(h / 2, s, k2));
  Phase k4 = slope(advance(h, s, k3));
  return advance(h / 6, advance(h / 3, advance(h / 3, advance(h / 6, s, k1), k2), k3), k4);
}

static double energy(Phase s) {
  Vec p = s.position;
  return dot(s.velocity, s.velocity) / 2 - 1 / sqrt(dot(p, p)) + 0.05 * p.z * p.z;
}

int main(int argc, char **argv) {
  Phase begin = {{1, 0, 0}, {0, 1.1, 0.2}}, end = begin;
  for (long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0; n > 0; n--)
    end = rk4(1.0e-4, end);
  printf("energy %.5f %.5f\n", energy(begin), energy(end));
  printf("position %.5f %.5f %.5f\n", end.position.x, end.position.y, end.position.z);
}
