#include "program/symbols.h"

#include <gtest/gtest.h>

#include "program/symbol_reader.h"

namespace test65::program {
extern const SymbolReader kickassembler_symbols;
extern const SymbolReader ld65_symbols;
}  // namespace test65::program

namespace test65::tests {
namespace {

program::Symbols read(const program::SymbolReader& reader, std::initializer_list<std::string> texts) {
  program::Symbols symbols;
  for (const std::string& text : texts)
    symbols.add(std::make_shared<program::SymbolFile>("file", reader.read(SourceFile("file", text))));
  return symbols;
}

std::string value_of(const program::Symbols& symbols, std::string_view name) {
  const auto found = symbols.resolve(name, {});
  const auto* symbol = std::get_if<const program::Symbol*>(&found);
  return symbol != nullptr ? std::to_string((*symbol)->value) : std::get<Diagnostic>(found).message;
}

TEST(Symbols, AFullNameBeatsAShortOneInALaterFile) {
  const auto symbols = read(program::kickassembler_symbols, {".label loop=1\n.namespace a {\n.label x=2\n}",
                                                             ".namespace a {\n.label loop=3\n.label x=4\n}"});
  EXPECT_EQ(value_of(symbols, "loop"), "1");
  EXPECT_EQ(value_of(symbols, "x"), "4");
}

TEST(Symbols, ScopesMustBeWrittenInOrder) {
  const auto symbols = read(program::kickassembler_symbols, {".namespace a {\n.namespace b {\n.label x=$10\n}\n}"});
  EXPECT_EQ(value_of(symbols, "a.x"), "16");
  EXPECT_EQ(value_of(symbols, "b.a.x"), "no symbol named `b.a.x`");
}

const std::string debug_file =
    "version\tmajor=2,minor=0\n"
    "info\tseg=1,sym=5\n"
    "file\tid=0,name=\"a, b.s\",size=1\n"
    "line\tid=0,file=0,line=7,span=0\n"
    "line\tid=1,file=0,line=2,type=2,span=0\n"
    "seg\tid=0,name=\"CODE\",start=0x001000,size=0x0010,type=ro\n"
    "span\tid=0,seg=0,start=2,size=3\n"
    "scope\tid=0,name=\"\",mod=0\n"
    "scope\tid=1,name=\"draw\",mod=0,parent=0\n"
    "sym\tid=0,name=\"MINUS_TWO\",scope=0,val=0xFFFFFFFFFFFFFFFE,type=equ\n"
    "sym\tid=1,name=\"next\",scope=1,val=0x1002,seg=0,type=lab\n"
    "sym\tid=2,name=\"next\",scope=0,type=imp,exp=1\n"
    "sym\tid=3,name=\"twice\",scope=0,val=0x1,type=equ\n";
const std::string last_record = "sym\tid=4,name=\"twice\",scope=0,val=0x2,type=equ\n";

TEST(Ld65DebugFile, GivesNamesAndLines) {
  const auto symbols = read(program::ld65_symbols, {debug_file + last_record});
  EXPECT_EQ(value_of(symbols, "MINUS_TWO"), "-2");
  EXPECT_EQ(value_of(symbols, "next"), "4098");
  EXPECT_EQ(value_of(symbols, "twice"), "the name `twice` is ambiguous");
  EXPECT_EQ(symbols.name_near({0x1004}, 8), "draw.next+2");
  EXPECT_EQ(symbols.name_at(1), "");
  EXPECT_EQ(symbols.line_at({0x1004}).value().place, "a, b.s:7");
  EXPECT_FALSE(symbols.line_at({0x1005}));
}

TEST(Ld65DebugFile, RefusesDamage) {
  for (const std::string ending : {"", "sym\tid=9,name=\"x\"\n", "sym\tid=4,name=\"x\",scope=7\n",
                                   "sym\tid=4,name=\"x\",parent=4,val=0x1\n", "sym\tid=4,name=\"x"}) {
    EXPECT_THROW(read(program::ld65_symbols, {debug_file + ending}), FileError) << ending;
  }
}

}  // namespace
}  // namespace test65::tests
