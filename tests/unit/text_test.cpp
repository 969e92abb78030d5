#include "base/text.h"

#include <gtest/gtest.h>

#include "base/format.h"

namespace test65::tests {
namespace {

TEST(Text, GlobsMatchWholeCharacters) {
  EXPECT_TRUE(matches_glob("a*b?d", "axxbxbcd"));
  EXPECT_TRUE(matches_glob("caf?", "café"));
  EXPECT_TRUE(matches_glob("*", ""));
  EXPECT_FALSE(matches_glob("a.c", "abc"));
  EXPECT_FALSE(matches_glob("a?", "a"));
  EXPECT_FALSE(matches_glob("*a*a*a*a*a*a*b", std::string(5000, 'a')));
}

TEST(Text, DigitsMustBeWholeAndInRange) {
  EXPECT_EQ(parse_digits("7fffffffffffffff", 16), INT64_MAX);
  EXPECT_EQ(parse_digits("8000000000000000", 16), std::nullopt);
  EXPECT_EQ(parse_digits("-1", 10), std::nullopt);
  EXPECT_EQ(parse_digits("12", 2), std::nullopt);
  EXPECT_EQ(parse_digits("", 10), std::nullopt);
}

TEST(Text, OnlyValidCharactersArePrintable) {
  EXPECT_EQ(printable("naïve\t€\n"), "naïve\t€\n");
  EXPECT_EQ(printable("\x1B[2J \xE9 \xC2\x9B"), "\uFFFD[2J \uFFFD \uFFFD\uFFFD");
}

TEST(Text, SuggestsOnlyNearNames) {
  constexpr std::array<std::string_view, 3> names = {"divide", "multiply", "x"};
  EXPECT_EQ(suggest("mutliply", names), "did you mean `multiply`?");
  EXPECT_EQ(suggest("DIVIDE", names), "did you mean `divide`?");
  EXPECT_EQ(suggest("y", names), "");
}

TEST(Text, NumbersAreShownInBothBases) {
  EXPECT_EQ(hex_and_decimal(10), "$0A (10)");
  EXPECT_EQ(hex_and_decimal(INT64_MIN), "-$8000000000000000 (-9223372036854775808)");
  EXPECT_EQ(counted(1234567, "cycle"), "1,234,567 cycles");
}

}  // namespace
}  // namespace test65::tests
