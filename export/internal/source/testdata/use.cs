// Uses two policies in one program: the manual's, and that of the market.
using System;
using System.Linq;
using System.Text;
using Trashgym;

static class Use
{
    static void Check(bool holds)
    {
        if (!holds) throw new Exception("a check failed");
    }

    static void Refuses(Action misuse, string phrase)
    {
        string said = "";
        try { misuse(); } catch (ArgumentException e) { said = e.Message; }
        Check(said.Contains(phrase));
    }

    static void Main()
    {
        float[] blank = new float[Policy.ObservationSize], observation = new float[BigPolicy.ObservationSize];
        bool[] few = new bool[Policy.Actions], mask = new bool[BigPolicy.Actions];
        double[] all = new double[BigPolicy.Actions], listed = new double[3];
        Check(new Opponent().Choose(blank, few) == -1);
        few[2] = true;
        Check(new Opponent().Choose(blank, few) == 2);

        observation[0] = 1;
        all[0] = 7;
        double value = BigPolicy.Evaluate(observation, mask, all);
        Check(all[0] == 0 && value == BigPolicy.EvaluateLegal(observation, new int[0], listed));

        int[] legal = { BigPolicy.Actions - 1, 0, 300 };
        foreach (int a in legal) mask[a] = true;
        Check(BigPolicy.Evaluate(observation, mask, all) == value && BigPolicy.EvaluateLegal(observation, legal, listed) == value);
        for (int i = 0; i < 3; i++) Check(listed[i] > 0 && Math.Abs(listed[i] - all[legal[i]]) < 1e-12);

        var once = new double[5];
        BigPolicy.EvaluateLegal(observation, new[] { legal[0], legal[0], legal[1], legal[2], legal[1] }, once);
        Check(once.SequenceEqual(new[] { listed[0], 0, listed[1], listed[2], 0 }));

        double[] chances = { 0, 0.25, 0.5, 0 };
        Check(Policy.Sample(chances, 4, 0) == 1 && Policy.Sample(chances, 4, 0.25) == 2 && Policy.Sample(chances, 4, 1) == 2);

        Refuses(() => BigPolicy.Evaluate(blank, mask, all), "observation has");
        Refuses(() => BigPolicy.Evaluate(observation, few, all), "mask has");
        Refuses(() => BigPolicy.EvaluateLegal(observation, new[] { BigPolicy.Actions }, all), "legal holds");
        observation[1] = float.NaN;
        Refuses(() => BigPolicy.Evaluate(observation, mask, all), "observation[1]");

        byte[] text = Encoding.UTF8.GetBytes(string.Join("|", BigPolicy.ActionNames.Prepend(BigPolicy.Game)));
        Console.OpenStandardOutput().Write(text, 0, text.Length);
    }
}
