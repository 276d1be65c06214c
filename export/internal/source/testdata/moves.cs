// Gives a policy of a game that sends JSON the text of a program, and some that is faulty.
using System;
using System.Globalization;
using System.Linq;
using Trashgym;

static class Use
{
    const string View = @"{""hand"":[""a"",""b""],""life"":3}", Moves = @"[{""play"":""a""},""pass""]";

    static double[] Outputs(string view, string moves)
    {
        double[] probabilities;
        double value = Policy.EvaluateMoves(view, moves, out probabilities);
        return probabilities.Append(value).ToArray();
    }

    static void Check(bool holds, string what)
    {
        if (!holds) throw new Exception(what);
    }

    static void Refuses(string view, string moves, string phrase)
    {
        string said = "nothing";
        try { Outputs(view, moves); } catch (ArgumentException e) { said = e.Message; }
        Check(said.Contains(phrase), $"it says {said}, and not {phrase}");
    }

    static string Nested(int depth) => new string('[', depth) + new string(']', depth);

    static string Zeros(int count) => "[" + string.Join(",", new int[count]) + "]";

    static void Main()
    {
        double[] wanted = Outputs(View, Moves);
        Check(new Opponent().Choose(View, @"[""pass""]") == 0 && new Opponent().Choose(View, "[]") == -1, "the example");
        Check(Outputs(View.Replace("3", "2"), Moves)[2] != wanted[2], "another view");

        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        string saved = "\ufeff{\r\n\t\"life\" : 0.30E+1, \"new\": \"card\", \"hand\": [ \"\\u0061\" , \"b\" ] }\r\n";
        Check(Outputs(saved, " " + Moves + "\n").SequenceEqual(wanted), "another spelling");

        Outputs(Nested(32), $"[{Nested(32)},{Zeros(99999)},{Zeros(99999)}]");
        Refuses(Nested(33), Moves, "view cannot be read at character 33: it is nested over 32 deep");
        Refuses(View, $"[{Zeros(100000)}]", "over 100000 values");
        Refuses(View, "{}", "moves cannot be read at character 1: JSON needs [");
        Refuses(null, Moves, "view");
        string[] faulty = { "", "{", "[1,]", "[1 2]", "{a:1}", "{\"a\"}", "\"a", "\"\\", "\"\\x\"", "\"\\u12", "1.", "-", "01", "NaN", "1 1" };
        foreach (string view in faulty) Refuses(view, Moves, "view cannot be read");
    }
}
