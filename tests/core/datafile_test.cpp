#include "data/datafile.h"
#include "data/files.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace kiln::test {
namespace {

using namespace testing;

class DataFiles : public Test {
protected:
    template <class T>
    Result<std::vector<T>> load(const std::string& name, ElementType type, const Shape& shape) {
        std::vector<T> values(volumeOf(shape) * type.storedLanes());
        return loadDataFile(
                   files / name, DataType::of(type), shape,
                   {reinterpret_cast<std::uint8_t*>(values.data()), values.size() * sizeof(T)})
            .map([&] { return values; });
    }

    Result<std::vector<float>> table(std::string_view text, const Shape& shape) {
        files.write("t.csv", text);
        return load<float>("t.csv", {}, shape);
    }

    Scratch files;
};

TEST_F(DataFiles, TablesReadTheSameHoweverTheyWereSaved) {
    const std::vector<float> wanted{1.5, -2, 3000, 4, 0.25, 6};
    for (const char* text :
         {"1.5,-2,3000\n4,0.25,6\n", "1.5,-2,3e3\r\n4,.25,+6", "1.5,-2,3000\r4,0.25,6\r",
          "\xEF\xBB\xBF"
          "1.5\t-2\t3000\n4\t0.25\t6\n",
          "1,5;-2;3.000\n4;0,25;6\n", "1,5 -2 3000\n4 0,25 6\n",
          "  1.5   -2  3000\n\n  4   0.25  6\n\n",
          "\"1.5\",\"-2\",\"3,000\"\n\"4\",\"0.25\",\"6\"\n",
          "Results of 2024\n\na,b,c\n1.5,-2,3000\n,,\n4,0.25,6\n",
          "sep=;\n1.5;\u22122;3000;\n4;0.25;6;\n",
          "# made by hand\n1.5, -2, 3000, # first\n4, 0.25, 6\n", ",1.5,-2,3000\n,4,0.25,6\n",
          "1.5|-2|3000\n4|0.25|6\n", "1,5\n-2\n3000\n4\n0,25\n6\n", "1.5 -2\n3000 4 0.25\n6\n"}) {
        const auto read = table(text, {2, 3});
        ASSERT_TRUE(read) << text << read.error();
        EXPECT_EQ(*read, wanted) << text;
    }
}

TEST_F(DataFiles, TablesNameThePlaceOfWhatIsWrong) {
    EXPECT_THAT(table("1,2\n3,x4\n", {4}).error(), HasSubstr("line 2, column 2 holds `x4`"));
    EXPECT_THAT(table("1o,2\n3,4\n", {4}).error(), HasSubstr("line 1, column 1"));
    EXPECT_THAT(table("1,,3\n4,5,6\n", {6}).error(), HasSubstr("line 1, column 2 is empty"));
    EXPECT_THAT(table("1,2,3\n4,5\n6,7,8\n", {8}).error(), HasSubstr("line 2 has 2 numbers"));
    EXPECT_THAT(table("1,2,3\n4,5,6\n", {3, 2}).error(),
                HasSubstr("holds 2 × 3 elements, but the buffer has 3 × 2"));
    EXPECT_THAT(table("1,234;5,678\n", {2}).error(), HasSubstr("may be a decimal mark"));
    EXPECT_THAT(table("16777217\n", {1}).error(), HasSubstr("would become 16777216"));
    files.write("t.txt", "1\n2.5\n");
    EXPECT_THAT(load<int>("t.txt", {Scalar::Int}, {2}).error(),
                HasSubstr("line 2, column 1, 2.5 does not fit int"));
}

TEST_F(DataFiles, SpreadsheetErrorsAreNotTakenForComments) {
    for (const char* text :
         {"x,y\n#DIV/0!,2\n3,4\n", "1\n#N/A\n3\n", "x\n#NAME?\n3\n", "1;2\n#WERT!;4\n"}) {
        const auto shape = shapeOfDataFile(files.write("t.csv", text), DataType::of({}));
        ASSERT_FALSE(shape) << text;
        EXPECT_THAT(shape.error(), HasSubstr("line 2, column 1 holds `#"));
    }
    EXPECT_THAT(*table("#time/s\n1 #ok!\n2\n", {2}), ElementsAre(1, 2));
}

TEST_F(DataFiles, CommasThatReadBothWaysNeedAShape) {
    EXPECT_THAT(shapeOfDataFile(files.write("t.csv", "1,5\n2,5\n"), DataType::of({})).error(),
                HasSubstr("Give the buffer a shape"));
    EXPECT_THAT(*load<float>("t.csv", {}, {2}), ElementsAre(1.5, 2.5));
    EXPECT_THAT(*load<float>("t.csv", {}, {4}), ElementsAre(1, 5, 2, 5));
}

TEST_F(DataFiles, NumpysByteOrderAndFortranOrderAreRespected) {
    ASSERT_EQ(
        python("a = np.arange(6).reshape(2, 3)\n"
               "np.save('big', a.astype('>f4')); np.save('fortran', "
               "np.asfortranarray(a.astype('f4'))); np.save('long', a); np.save('tenth', a / 10)",
               files.folder())
            .errors,
        "");
    for (const char* name : {"big.npy", "fortran.npy", "long.npy"}) {
        EXPECT_THAT(*load<float>(name, {}, {2, 3}), ElementsAre(0, 1, 2, 3, 4, 5)) << name;
        EXPECT_EQ(shapeOfDataFile(files / name, DataType::of({})), (Shape{2, 3}));
    }
    EXPECT_THAT(*load<float>("big.npy", {Scalar::Float, 3}, {2}),
                ElementsAre(0, 1, 2, 0, 3, 4, 5, 0));
    EXPECT_THAT(load<float>("tenth.npy", {}, {6}).error(),
                AllOf(HasSubstr("index 1"), HasSubstr("astype(numpy.float32)")));
    files.write("cut.npy", files.read("big.npy").substr(0, 140));
    EXPECT_THAT(load<float>("cut.npy", {}, {6}).error(), HasSubstr("does not match its header"));
}

TEST_F(DataFiles, StructsGoToNumpyAndBack) {
    const DataType type{
        "Pair", 8, {{"tag", {Scalar::UChar}, 0}, {"weight", {Scalar::Float}, 4}}, "struct {}"};
    const Bytes elements{7, 0, 0, 0, 0, 0, 0x80, 0x3F};
    ASSERT_TRUE(saveDataFile(files / "s.npy", type, {1}, elements));
    EXPECT_EQ(python("a = np.load('s.npy'); print(a['tag'], a['weight']); np.save('again', a)",
                     files.folder())
                  .output,
              "[7] [1.]\n");
    Bytes again(8);
    ASSERT_TRUE(loadDataFile(files / "again.npy", type, {1}, again));
    EXPECT_EQ(again[0], 7);
    EXPECT_EQ(again[7], 0x3F);
}

TEST_F(DataFiles, EveryLosslessFormatReadsBackWhatItWrote) {
    const ElementType pixel{Scalar::UChar, 4};
    const Bytes picture{1, 2, 3, 255, 4, 5, 6, 128, 7, 8, 9, 255, 10, 11, 12, 255};
    for (const char* name : {"p.npy", "p.csv", "p.tsv", "p.txt", "p.bin", "p.PNG"}) {
        ASSERT_TRUE(saveDataFile(files / name, DataType::of(pixel), {2, 2}, picture)) << name;
        EXPECT_EQ(load<std::uint8_t>(name, pixel, {2, 2}), picture) << name;
    }
    EXPECT_THAT(load<std::uint8_t>("p.PNG", {Scalar::UChar}, {2, 2}).error(),
                HasSubstr("it has colour"));
    EXPECT_FLOAT_EQ(load<float>("p.PNG", {Scalar::Float, 4}, {2, 2})->at(7), 128 / 255.0F);
    ASSERT_TRUE(
        saveDataFile(files / "grey.jpg", DataType::of({Scalar::UChar}), {8, 8}, Bytes(64, 100)));
    EXPECT_THAT(*load<std::uint8_t>("grey.jpg", {Scalar::UChar}, {8, 8}), Each(100));
}

TEST_F(DataFiles, SavingFollowsLinksAndKeepsPermissions) {
    namespace fs = std::filesystem;
    fs::permissions(files.write("real.cl", "old"), fs::perms::owner_all);
    fs::create_symlink("real.cl", files / "link.cl");
    ASSERT_TRUE(writeFile(files / "link.cl", "new"));
    EXPECT_EQ(files.read("real.cl"), "new");
    EXPECT_EQ(fs::status(files / "real.cl").permissions(), fs::perms::owner_all);
    EXPECT_FALSE(writeFile(files / "real.cl",
                           [](std::ostream& stream) { stream.setstate(std::ios::badbit); }));
    EXPECT_EQ(files.read("real.cl"), "new");
    EXPECT_EQ(std::distance(fs::directory_iterator(files.folder()), {}), 2);
}

} // namespace
} // namespace kiln::test
